import { CHILD, EXPIRY, FEED, HOLDS, REFUNDS, RETURN, RUSH } from "./code.ts";
import type { Desk } from "./desk.ts";

/** What an agent does, by the time of night. */
type Shift = Readonly<Record<string, (desk: Desk) => unknown>>;

const decision = (id: string, title: string, more: string, ...[context, options, chosen]: string[]): string =>
  `new decision "${title}" --id ${id} ${more} --body "## Context\n\n${context}\n\n## Options\n\n${options}\n\n## Decision\n\n${chosen}"`;

const finding = (id: string, title: string, more: string): string =>
  `new finding "${title}" --id ${id} ${more}`;

const handoff = (now: string, next: string): string => `handoff --now "${now}" --next "${next}"`;

const checked = (ledger: string): string => `-m "Ledger-checked: ledger-${ledger}"`;

const [SEATS, FARE] = ["src/seats/holds.js", "src/fares/fare.js"];

/** Closes her arc, after an audit and with one criterion eased by the architect's leave. */
const ada: Shift = {
  "21:10": (desk) =>
    desk
      .write(HOLDS)
      .kb("verify exit-twice")
      .log("A second hold on a seat is refused, as dec-hold-seats-before-payment asks.")
      .commit("Refuse a second hold"),
  "22:25": (desk) =>
    desk
      .write(EXPIRY)
      .replace(SEATS, "if (held)", "if (held && now - held.since < 600_000)")
      .kb("verify exit-expiry")
      .log("Holds lapse on the next request, so there is no timer to lose in a restart.")
      .commit("Let holds lapse"),
  "23:50": (desk) =>
    desk
      .kb(
        'new audit "Seats, round 1" --id audit-seats-1 scope=ledger-seats reviewer=nw-kb-reviewer',
        finding(
          "find-case",
          "4a and 4A are two seats",
          "ledger=ledger-seats severity=P0 audit=audit-seats-1",
        ),
      )
      .log("The audit found a way to sell one seat twice. The arc stays open.")
      .commit("Audit the seats"),
  "00:55": (desk) =>
    desk
      .replace(SEATS, "  const held", "  seat = seat.toUpperCase();\n  const held")
      .append("vault/ledgers/ledger-seats.md", "- Seat names are compared in upper case.\n")
      .kb("set find-case status=fixed")
      .log("Fixed find-case, and wrote the rule into the ledger.")
      .commit("Compare seats in upper case"),
  "02:05": (desk) =>
    desk
      .write(RUSH)
      .kb(
        decision(
          "dec-rush",
          "Test the rush with 500 buyers",
          "affects=arc-seats",
          "The largest ferry has 120 seats, and 5,000 buyers slow the suite.",
          "Keep 5,000 and run it once a night, or use fewer on every commit.",
          "Use 500.",
        ),
        'set exit-rush run="node test/seats/rush.js 500" amended-by+=dec-rush',
      )
      .log("Proposed to ease the rush test to 500 buyers.")
      .commit("Test the morning rush"),
  "02:30": (desk) => desk.architect("review accept dec-rush"),
  "03:30": (desk) =>
    desk
      .kb(
        'new audit "Seats, round 2" --id audit-seats-2 scope=ledger-seats reviewer=nw-kb-reviewer verdict=clean',
        'set exit-seat-map status=met evidence="Looked at it in two browsers"',
      )
      .log("Round 2 is clean.")
      .commit("Audit the seats again"),
  "04:40": (desk) =>
    desk
      .kb("verify")
      .log("All criteria hold on this code. Closing the arc.")
      .kb("set arc-seats status=done", handoff("Seat holds are done and merged.", "Start arc-check-in."))
      .commit("Close the seats arc")
      .land(),
};

/** Wins two criteria and loses one. */
const brook: Shift = {
  "21:30": (desk) => desk.log("Read the tariff board. Two rules are missing: children and returns."),
  "22:50": (desk) =>
    desk
      .write(CHILD)
      .replace(FARE, "  return cents", "  if (age < 16) cents /= 2;\n  return cents")
      .kb("verify exit-child")
      .log("Children under 16 pay half.")
      .commit("Halve the child fare", checked("fares"))
      .land(),
  "01:20": (desk) =>
    desk
      .write(RETURN)
      .replace(FARE, "  return cents", "  if (back) cents = (cents * 190) / 100;\n  return cents")
      .kb("verify exit-return")
      .log("Returns are 5% cheaper than two singles.")
      .commit("Discount returns"),
  "02:45": (desk) => {
    desk.ask("verify", 1);
    desk
      .log("A child's return comes to 1757.5 cents, so exit-cents fails now.")
      .commit("Record the failing total");
  },
  "04:05": (desk) =>
    desk
      .kb(
        decision(
          "dec-rounding",
          "Round half cents down",
          "affects=ledger-fares",
          "A child's return is 1757.5 cents.",
          "Round down, round up, or change the printed tariff so that no half cent arises.",
          "Round down, in the passenger's favour. It costs about £4 a season, and the printed tariff stays true.",
        ),
      )
      .log("The tariff does not say how to round. Proposed dec-rounding."),
  "05:20": (desk) =>
    desk
      .log("Waiting for dec-rounding. The fix is one line.")
      .kb(handoff("exit-cents fails on half cents.", "Apply dec-rounding once it is accepted."))
      .commit("Propose how to round"),
};

/** Asks, works on, and leaves the end uncommitted. */
const cato: Shift = {
  "21:50": (desk) => desk.log("Starting with the easy case: sailings that we cancel."),
  "23:15": (desk) =>
    desk
      .write(REFUNDS)
      .kb("verify exit-cancelled")
      .log("A cancelled sailing is repaid in full, whenever it is asked.")
      .commit("Repay cancelled sailings", checked("refunds"))
      .land(),
  "00:30": (desk) =>
    desk
      .kb(
        'new question "What does a passenger get back within 24 hours of sailing?" --id ask-late-refunds options+=Nothing options+=Half options+="All, if the seat is resold" blocks=chunk-late-cancellations --body "The website says nothing, and the ticket office says half. For now the code repays nothing."',
      )
      .log("Two sources disagree, so I asked. Moving on to vouchers.")
      .commit("Ask about late refunds"),
  "01:00": (desk) => desk.kb('lease hold staging --for 30m --reason "Trying refunds"'),
  "02:20": (desk) =>
    desk
      .kb("set chunk-refund-as-a-voucher status=dropped")
      .log("Vouchers need accounts, which passengers do not have. Dropped.")
      .commit("Drop vouchers"),
  "04:20": (desk) =>
    desk
      .kb(
        finding(
          "find-twice",
          "A double click repays twice",
          'ledger=ledger-refunds severity=P1 --body "Nothing records that a booking has been repaid."',
        ),
      )
      .log("Found find-twice while reading ledger-fares. It needs a record of refunds."),
  "05:40": (desk) =>
    desk
      .log("Sketched a key for each refund.")
      .kb(handoff("Fixing find-twice.", "Late cancellations, once ask-late-refunds is answered.")),
};

/** Goes round the gate, and mends it later. */
const dara: Shift = {
  "22:05": (desk) =>
    desk
      .write(FEED)
      .kb("verify exit-feed")
      .log("The feed is CSV with Windows line ends. It parses now.")
      .commit("Read the port's feed", checked("timetable")),
  "00:05": (desk) =>
    desk
      .append("vault/ledgers/ledger-timetable.md", "- Times are local: see [[Port feed]].\n")
      .log("The feed's times carry no zone. Noted in ledger-timetable.")
      .commit("Note the feed's time zone", "--no-verify"),
  "01:45": (desk) =>
    desk
      .write({ "vault/Port feed.md": "# Port feed\n\nOne sailing a line: from, to, local time.\n" })
      .kb('new lesson "Write the note before the link" affects=ledger-timetable enforced-by=link-broken')
      .log("I skipped the gate over a broken link. Mended it.")
      .commit("Describe the port's feed")
      .land(),
  "03:00": (desk) => desk.kb('lease steal staging --reason "I need it for the feed"'),
  "03:10": (desk) =>
    desk.log("For exit-changes: the port allows a request every 30 seconds, which is enough."),
  "05:00": (desk) =>
    desk
      .log("Polling is designed for exit-changes, not yet written.")
      .kb(handoff("The feed parses.", "Poll it."))
      .commit("Plan the polling"),
};

export const SHIFTS = { ada, brook, cato, dara };
