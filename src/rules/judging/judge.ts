import { groupBy } from "../../notes/group.ts";
import { isImportable, propertyOf, sourceOf, textsOf } from "../../notes/note.ts";
import { isBlankOutline } from "../../scripture/charters.ts";
import type { Config } from "../../scripture/config/config.ts";
import { compare, type Scripture, vaultPathOf } from "../../scripture/scripture.ts";
import { RULES } from "../all.ts";
import type { Change, Problem, Rule } from "../rule.ts";
import { pathBefore } from "./identity.ts";
import { type Check, type CheckComplaint, messageIn, runCheck, runNarrowed } from "./narrowing.ts";

export interface JudgeOptions {
  /** By default a change is judged at the levels that held before it, and the whole vault at its own. */
  readonly levels?: Config["levels"];
  /** Awaited between short pieces of the work, for a caller that must not block. */
  readonly pace?: () => Promise<void>;
}

/** Whether a change only imports a note: it is new, or was a blank charter, and its `source` is a document that the repository held. */
export function isImported(change: Change, path: string): boolean {
  const { before, after, mode } = change;
  const note = after.noteAt(path);
  const source = note && sourceOf(textsOf(propertyOf(note, "source"))[0] ?? "");
  if (!before || !source || !isImportable(source)) return false;
  if (after.typedAt(vaultPathOf(after, source))) return false;
  const held = before.tree?.blob(source) ?? (mode === "replay" ? after.tree?.blob(source) : undefined);
  const old = pathBefore(change, path);
  const outline = before.typedAt(old);
  return held !== undefined && (outline ? isBlankOutline(before, outline) : !before.noteAt(old));
}

type PathMap = (path: string) => string;
const samePath: PathMap = (path) => path;
const origin =
  (change: Change): PathMap =>
  (path) =>
    pathBefore(change, path);

/** Takes away one complaint for each known one, which is matched by path and line if possible, and else less exactly. */
function subtract(
  complaints: CheckComplaint[],
  known: CheckComplaint[],
  ours: PathMap,
  theirs: PathMap,
): CheckComplaint[] {
  const what = ({ key, about }: CheckComplaint, map: PathMap): string => `${key}\0${about ? map(about) : ""}`;
  const identities: ((complaint: CheckComplaint, map: PathMap) => string | undefined)[] = [
    (complaint) => `${complaint.path}\0${what(complaint, samePath)}\0${complaint.line}`,
    (complaint) => `${complaint.path}\0${what(complaint, samePath)}`,
    (complaint, map) => `${map(complaint.path)}\0${what(complaint, map)}`,
    (complaint, map) => complaint.portable && what(complaint, map),
  ];
  for (const identity of identities) {
    if (complaints.length === 0 || known.length === 0) break;
    const excuses = groupBy(known, (complaint) => identity(complaint, theirs));
    complaints = complaints.filter((complaint) => {
      const key = identity(complaint, ours);
      return key === undefined || !excuses.get(key)?.pop();
    });
    known = [...excuses.values()].flat();
  }
  return complaints;
}

/** What a check says after a change, and did not say before it. */
function newComplaints(check: Check, change: Change, before: Scripture): CheckComplaint[] {
  if (before === change.after) return [];
  const { now, earlier } = runNarrowed(check, before, change.after);
  let complaints = now.length > 0 ? subtract(now, earlier(), origin(change), samePath) : [];
  for (const parent of change.parents ?? []) {
    if (complaints.length === 0) break;
    // A parent with the same start shares the old complaints, and those must not excuse a second one each.
    const known =
      parent.before === before ? newComplaints(check, parent, before) : runCheck(check, parent.after);
    complaints = subtract(complaints, known, origin(change), origin(parent));
  }
  return complaints;
}

const NOTES_PER_PIECE = 500;

async function allComplaints(
  check: Check,
  scripture: Scripture,
  pace: JudgeOptions["pace"],
): Promise<CheckComplaint[]> {
  const subjects = check.subjects(scripture);
  const pieces: CheckComplaint[][] = [];
  for (let at = 0; at < subjects.length; at += NOTES_PER_PIECE) {
    await pace?.();
    pieces.push(runCheck(check, scripture, subjects.slice(at, at + NOTES_PER_PIECE)));
  }
  return pieces.flat();
}

/** What a rule says of the step itself, with what only history shows. */
async function stepComplaints(rule: Rule, change: Change): Promise<CheckComplaint[]> {
  const complaints: CheckComplaint[] = [];
  for await (const found of rule.change?.(change) ?? []) complaints.push(found);
  const { before, after, history } = change;
  if (!rule.past || !history || !before || (before === after && change.mode === "whole")) return complaints;
  for await (const found of rule.past(change as Change & { before: Scripture }, history))
    complaints.push(...subtract([found], complaints, samePath, samePath));
  return complaints;
}

async function complaintsOf(
  rule: Rule,
  change: Change,
  pace: JudgeOptions["pace"],
): Promise<CheckComplaint[]> {
  const { before, after, mode, parents = [] } = change;
  const { checks = [] } = rule;
  const isOwn = ({ path }: CheckComplaint): boolean => rule.alwaysJudged ?? !isImported(change, path);
  let complaints = await stepComplaints(rule, change);
  if (mode === "whole") {
    complaints = complaints.filter(isOwn);
    for (const check of checks) complaints = complaints.concat(await allComplaints(check, after, pace));
    return complaints;
  }
  for (const parent of parents) {
    if (complaints.length > 0)
      complaints = subtract(complaints, await stepComplaints(rule, parent), origin(change), origin(parent));
  }
  return [...complaints, ...checks.flatMap((check) => newComplaints(check, change, before ?? after))].filter(
    isOwn,
  );
}

/**
 * The verdict on a change, in order of path and line. In the mode "whole" that is all that is wrong after it, and
 * otherwise what it brings. A vault's first state brings nothing but its secrets.
 */
export async function judge(change: Change, options: JudgeOptions = {}): Promise<Problem[]> {
  const settled = change.mode === "whole" ? change.after : change.before;
  const { levels = (settled ?? change.after).config.levels, pace } = options;
  const problems: Problem[] = [];
  for (const rule of RULES) {
    const level = levels[rule.name] ?? rule.level;
    if (level === "off" || (!settled && !rule.alwaysJudged)) continue;
    await pace?.();
    for (const complaint of await complaintsOf(rule, change, pace)) {
      const { path, line, mild, about, mentions } = complaint;
      const message = messageIn(change.after, complaint);
      const severity = level === "warn" || mild ? "warning" : "error";
      problems.push({ rule: rule.name, severity, path, line, message, about: about ?? mentions });
    }
  }
  return problems.sort((a, b) => compare(a.path, b.path) || a.line - b.line);
}
