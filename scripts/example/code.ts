// The example's own code: a ferry company's bookings, small but real, so that every criterion really runs.

const check = (names: string, from: string, body: string): string =>
  `import assert from "node:assert/strict";\nimport { ${names} } from "../../src/${from}.js";\n\n${body}\n`;

export const START = {
  "package.json": '{ "name": "harbour", "type": "module", "private": true }\n',
  "README.md": "# Harbour\n\nBookings for the island ferries.\n",
  "src/seats/holds.js": "export const holds = new Map();\n",
  "src/refunds/refund.js": "export const refund = () => 0;\n",
  "src/timetable/feed.js": "export const parse = () => [];\n",
  "src/fares/fare.js": `export const ADULT = 1850;

export function fare({ age = 30, back = false }) {
  let cents = ADULT;
  return cents;
}
`,
  "test/fares/cents.js": check(
    "fare",
    "fares/fare",
    "assert.ok(Number.isInteger(fare({ age: 9, back: true })));",
  ),
};

export const HOLDS = {
  "src/seats/holds.js": `export const holds = new Map();

export function hold(seat, who, now) {
  const held = holds.get(seat);
  if (held) return false;
  holds.set(seat, { who, since: now });
  return true;
}
`,
  "test/seats/twice.js": check(
    "hold",
    "seats/holds",
    'assert.ok(hold("4A", "ann", 0));\nassert.ok(!hold("4A", "bob", 1));',
  ),
};

export const EXPIRY = {
  "test/seats/expiry.js": check(
    "hold",
    "seats/holds",
    'hold("4A", "ann", 0);\nassert.ok(hold("4A", "bob", 600_000));',
  ),
};

export const RUSH = {
  "test/seats/rush.js": check(
    "hold",
    "seats/holds",
    `const buyers = Array.from({ length: Number(process.argv[2]) }, (_, n) => n);
const won = buyers.filter((n) => hold(String(n % 120), n, 0));
assert.equal(won.length, 120);`,
  ),
};

export const CHILD = {
  "test/fares/child.js": `import { test } from "node:test";\n${check(
    "fare",
    "fares/fare",
    'test("a child pays half", () => assert.equal(fare({ age: 9 }), 925));',
  )}`,
};

export const RETURN = {
  "test/fares/return.js": check("fare", "fares/fare", "assert.equal(fare({ back: true }), 3515);"),
};

export const REFUNDS = {
  "src/refunds/refund.js": `const DAY = 24 * 60 * 60 * 1000;

export function refund(paid, { sails, cancelled }, now) {
  if (cancelled) return paid;
  return sails - now >= DAY ? paid : 0;
}
`,
  "test/refunds/cancelled.js": check(
    "refund",
    "refunds/refund",
    "assert.equal(refund(1850, { sails: 0, cancelled: true }, 9), 1850);",
  ),
  "docs/refunds.md":
    "# Refunds\n\nCancel a day ahead for a full refund.\nIf we cancel, you always get one.\n",
};

export const FEED = {
  "src/timetable/feed.js": `export function parse(text) {
  return text
    .trim()
    .split(/\\r?\\n/)
    .map((line) => line.split(","))
    .map(([from, to, sails]) => ({ from, to, sails }));
}
`,
  "test/timetable/feed.js": check(
    "parse",
    "timetable/feed",
    'assert.equal(parse("Oban,Mull,07:30\\r\\nMull,Oban,08:35").length, 2);',
  ),
};
