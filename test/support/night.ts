import type { Review } from "../../src/reports/review/model.ts";

const HOUR = 3_600_000;
const AGENTS = "ada backend-payments-1 backend-payments-2 brook cato dara emil gus".split(" ");
const THINGS =
  "session,rate limiter,search index,export job,billing run,mail queue,audit log,image cache".split(",");
const TITLES = {
  criterion: ["survives a restart", "answers within 200 ms", "rejects bad input", "loses nothing under load"],
  decision: ["keeps its state in SQLite", "retries with back-off"],
  finding: ["leaks a handle on timeout", "is racy when two writers meet", "drops the last line"],
  chunk: ["gets its storage layer", "is wired into the API"],
};

const ref = (type, title, more = {}) => {
  const id = `${type}-${title.toLowerCase().replace(/\W+/g, "-")}`;
  return { id, type, title, path: `${type}/${id}.md`, vault: "/project/vault", ...more };
};

/** A review in which nothing happened. */
export const quietNight = (to = new Date(2027, 0, 2, 22).getTime()): Review => ({
  project: "harbour",
  period: { from: to - 24 * HOUR, to, open: true },
  needs: { questions: [], decisions: [], unconfirmed: [], regressions: [], findings: [], predictions: [] },
  closed: [],
  flags: [],
  entries: [],
  dayBefore: [],
  arcs: [],
  audits: [],
  decided: [],
  returned: [],
  outdated: [],
  uncommitted: [],
  agents: [],
  commits: [],
  crew: [],
  texts: {},
  details: {},
  gaps: [],
  tips: [],
});

/** A made-up night of 8 agents, the same every time. Its entries lie `pace` milliseconds apart. */
export function crowdedNight(amount = 200, pace = 200_000): Review {
  let seed = 7;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const quiet = quietNight();
  const period = {
    ...quiet.period,
    from: Math.min(quiet.period.from, quiet.period.to - amount * pace - HOUR),
  };
  const start = period.from + HOUR;
  const areas = THINGS.map((thing) => ({
    arc: ref("arc", `A dependable ${thing}`, { status: "active" }),
    ledger: ref("ledger", thing[0].toUpperCase() + thing.slice(1)),
    notes: Object.entries(TITLES).flatMap(([type, all]) =>
      all.map((title, at) =>
        ref(
          type,
          `The ${thing} ${title}`,
          type === "criterion" ? { status: ["met", "failed", "claimed", "stale"][at] } : {},
        ),
      ),
    ),
  }));
  const entries = Array.from({ length: amount }, (_, at) => {
    const lane = random(8);
    const { arc, ledger, notes } = areas[lane];
    const note = notes[((Math.floor(at / 19) + random(2)) * 4 + lane) % notes.length];
    const links = [arc, random(8) ? ledger : areas[random(8)].ledger, ...(random(3) ? [note] : [])];
    const text = `Step ${at}: worked on [[${note.id}]]. The **slow path** was in \`flush()\`, so it now batches writes.`;
    const journal = ref("journal", `2027-01-02-${AGENTS[lane]}`);
    return { time: start + at * pace, agent: AGENTS[lane], text, journal, links };
  });
  const [{ arc, ledger, notes }, second] = areas;
  const origin = { time: start + 5 * HOUR, agent: "ada", commit: "4f9c2ab01" };
  const line = (note, state) => ({ note, title: note.title, state });
  const edits = [{ what: "run", from: "npm test -- load", to: "npm test -- load --quick" }];
  const question = ref("question", "Should sessions survive a password change?", { unmerged: "ada" });
  const flag = (kind, note, more) => ({
    ...origin,
    kind,
    note,
    title: note?.title,
    details: [],
    edits: [],
    decisions: [],
    ...more,
  });
  const states = ["met", "met", "stale", "open", "failed", "claimed", "met", "open"];
  const round = (verdict, major, minor) => ({ note: ref("audit", `Round ${major}`), verdict, major, minor });
  return {
    ...quiet,
    period,
    needs: {
      questions: [
        { note: question, askedBy: "ada", options: ["End them all", "Keep this one"], blocks: [notes[9]] },
      ],
      decisions: [
        { note: notes[4], gist: "One file, in WAL mode.", amends: [notes[3]], supersedes: [], overturns: [] },
      ],
      unconfirmed: [
        {
          note: second.notes[4],
          act: "accepted",
          relayedBy: "brook",
          gist: "Keep it in memory.",
          amends: [],
          supersedes: [second.notes[5]],
          overturns: [second.notes[5]],
          blocks: [],
        },
      ],
      regressions: [{ note: second.notes[1], arc: second.arc, run: "npm run bench -- limiter" }],
      findings: [{ note: notes[6], severity: "P1", ledgers: [ledger] }],
      predictions: [{ note: ref("prediction", "The index stays under 1 GB"), due: "2027-01-01" }],
    },
    closed: [
      {
        ...origin,
        note: arc,
        audits: [{ note: ref("audit", "Round 0"), verdict: "clean", reviewer: "nw-kb-reviewer" }],
        findings: [{ note: notes[7], severity: "P0", status: "fixed", why: "test/session/race.test.ts" }],
        criteria: [
          { ...line(notes[0], "met"), run: "npm test -- restart", decisions: [], edits: [] },
          { ...line(notes[2], "claimed"), evidence: "Tried by hand on staging", decisions: [], edits: [] },
          { ...line(notes[3], "met"), run: edits[0].to, decisions: [notes[5]], edits },
        ],
      },
    ],
    flags: [
      flag("bypassed", undefined, {
        title: "Tidy notes",
        details: ["link-broken: Roadmap.md:4 links to no file"],
      }),
      flag("amended", notes[3], { edits, decisions: [{ ...notes[4], status: "proposed" }] }),
      flag("dropped", notes[10]),
    ],
    entries,
    dayBefore: entries.slice(0, 20).map((entry) => ({ ...entry, time: entry.time - 20 * HOUR })),
    arcs: areas.slice(0, 5).map((area, at) => {
      const criteria = area.notes.slice(0, 4).map((note, n) => line(note, states[(at + n) % 8]));
      const having = (state) => criteria.filter((criterion) => criterion.state === state);
      return { note: area.arc, criteria, met: having("met"), lost: having("failed") };
    }),
    audits: [{ ledger, rounds: [round("dirty", 3, 4), round("dirty", 1, 2), round("clean", 0, 1)] }],
    decided: [{ ...areas[2].notes[4], status: "accepted", by: "cato" }],
    returned: [{ note: notes[8], severity: "P2", ledgers: [ledger], deferredTo: notes[9] }],
    agents: AGENTS.map((name, lane) => ({
      name,
      handoff: ref("handoff", name),
      events: [
        { time: start + 3 * HOUR, kind: "compaction", reason: "The context was 61% full" },
        ...(lane === 2
          ? [{ time: start + 6 * HOUR, kind: "restart" as const, reason: "The client had died" }]
          : []),
      ],
      samples: Array.from({ length: 60 }, (_, at) => ({
        time: start + at * 660_000,
        cpu: 10 + random(70),
        memory: (300 + at * 3 + random(30)) * 2 ** 20,
        tokens: 20_000 + ((at + lane * 3) % 19) * 5500,
      })),
    })),
    commits: entries.map(({ time, agent, links }, at) => ({
      time,
      agent,
      commit: random(2 ** 30).toString(16),
      subject: `Batch writes in ${links[1].title}`,
      ...(at > 190 && { unmerged: true as const }),
      growth: { code: random(90) - 25, tests: random(40) - 5, docs: random(12) },
    })),
    crew: [
      { time: start + 2 * HOUR, kind: "steal", text: "gus took staging from emil: its process was gone" },
    ],
    texts: {
      [question.id]: "Ending them all is safer, but signs people out of their phones.",
      ...Object.fromEntries(
        AGENTS.map((name) => [`handoff-${name}`, "## Now\n\nBatching.\n\n## Next\n\n- Audit"]),
      ),
    },
  };
}
