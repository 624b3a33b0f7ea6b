import { type Flag, FLAG_KINDS } from "../../reports/review/model.ts";
import { originName } from "../../reports/review/wording.ts";
import { detail, meta, section, withCode } from "../blocks.ts";
import { type Child, el, firstOf } from "../dom.ts";
import { pill } from "../look.ts";
import type { ReviewContext } from "./context.ts";
import { actControl, noteControls } from "./controls.ts";
import { detailsOf, diffBlock, editList, noteLink, restsOn, unmergedPill } from "./parts.ts";

function flagRow(context: ReviewContext, flag: Flag): HTMLElement {
  const { note, title, details, edits, decisions } = flag;
  return el(
    "article",
    "",
    el(
      "div",
      "nw-spread",
      el("h3", "", note ? noteLink(context, note, title) : title, " ", note && unmergedPill(note)),
      el("span", "nw-origin", originName(flag, context.review.period)),
    ),
    firstOf(details, 4, (line) => detail(withCode(line))),
    flag.diff && diffBlock(flag.diff),
    editList(edits),
    meta(restsOn(context, decisions)),
    note &&
      detailsOf(context, note)?.proof?.doubts.some(({ kind, seen }) => kind === flag.kind && !seen) &&
      noteControls(context, note, actControl(context, "Confirm the proof", { verb: "confirm", note })),
  );
}

export function flagsSection(context: ReviewContext): Child {
  const { flags } = context.review;
  if (flags.length === 0) return undefined;
  const groups = Object.entries(FLAG_KINDS).map(([kind, name]) => {
    const own = flags.filter((flag) => flag.kind === kind);
    const rows = el(
      "div",
      "nw-flag-rows",
      firstOf(own, 6, (flag) => flagRow(context, flag)),
    );
    const hue = kind === "bypassed" || kind === "rules" ? "red" : "orange";
    return own.length > 0 && el("div", "nw-item nw-flags", pill(name, hue), rows);
  });
  return section(
    "Scope and gate",
    "What shrank the scope or went round the gate",
    el("div", "nw-card", groups),
  );
}
