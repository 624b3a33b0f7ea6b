import { setProperties } from "../notes/edit-properties.ts";
import { idOf, type Note, originOf, sourceOf } from "../notes/note.ts";
import { lineEndOf } from "../notes/source.ts";
import { judge } from "../rules/judging/judge.ts";
import { type Change, isError, type Problem } from "../rules/rule.ts";
import { some } from "../scripture/phrases.ts";
import { statusOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { type Scripture, withNotes } from "../scripture/scripture.ts";
import { type LinkContext, mentionFinder } from "./destinations.ts";
import { arcOf, type NoteDraft, statusIn, withProperties } from "./draft.ts";
import { homesOf, movedOrigin } from "./homes.ts";
import { movesOf } from "./moves.ts";
import { type FollowUp, type Relink, relinker } from "./relink.ts";
import { bodyFrom, noteFrom, type RenderContext } from "./render.ts";
import { compareHandoffs } from "./shapes/handoff.ts";
import { growthOf, hashesOf, isEdited, stamped, stampIn, withEditsKept } from "./stamp.ts";

/** What becomes of a draft. `kept` means that the source has changed, and the note cannot be updated to match. */
export interface ImportAction {
  readonly draft: NoteDraft;
  readonly path: string;
  readonly action: "created" | "updated" | "unchanged" | "kept";
  /** The text to write, and the text that it replaces. */
  readonly text?: string;
  readonly old?: string;
  readonly followUps: readonly FollowUp[];
}

export interface ImportContext extends Pick<LinkContext, "isLinkable" | "isPlainFile"> {
  /** The working tree against HEAD. */
  readonly change: Change;
  readonly read: (path: string, text: string) => Note;

  /** The paths of notes to write afresh even if their sources are the same, since what they link to may not be. */
  readonly provisional?: ReadonlySet<string>;
}

/** The gate lets no arc go back to planned, and takes one as done only if it has been active, or if its source is already history. */
function withStatusAllowed(
  { before }: Change,
  draft: NoteDraft,
  path: string,
  followUps: FollowUp[],
): NoteDraft {
  if (draft.type !== "arc" || !before) return draft;
  const [committed, active] = [before.typedAt(path), withProperties(draft, { status: "active" })];
  if (statusIn(draft) === "planned" && committed && /^(?:active|done)$/.test(statusOf(committed)))
    return active;
  if (statusIn(draft) !== "done") return draft;
  if (committed ? statusOf(committed) !== "planned" : before.tree?.blob(sourceOf(draft.origin))) return draft;
  const why = committed ? "it has not been active" : "its source is not committed";
  followUps.push({ remark: `is active, not done, as ${why}: commit it, then set status=done` });
  return active;
}

function actionFor(
  { change, provisional }: ImportContext,
  rendering: RenderContext,
  draft: NoteDraft,
  followUps: FollowUp[],
  reopened: Set<string>,
): Omit<ImportAction, "draft" | "followUps"> {
  const { scripture, homes } = rendering;
  const path = homes.get(draft.origin) ?? "";
  const rendered = (): string => noteFrom(rendering, withStatusAllowed(change, draft, path, followUps));
  const fresh = (): string => stamped(rendered(), draft);
  const kept = (remark: string) => {
    followUps.push({ remark });
    return { path, action: "kept" as const };
  };
  const note = scripture.noteAt(path);
  if (!note) {
    const arc = scripture.typedAt(homes.get(arcOf(draft) ?? "") ?? "");
    const isTakenIn = draft.type === "chunk" && reopened.has(arc?.path ?? "");
    if (arc && statusOf(arc) === "done" && !isTakenIn && /^(?:open|todo|doing)$/.test(statusIn(draft))) {
      return kept(`is new and open, but ${arc.id} is done: set it active, and import again`);
    }
    return { path, action: "created", text: fresh() };
  }
  const [stamp, old] = [stampIn(note), scripture.text(path)];
  if (provisional?.has(path) || (draft.outline && !stamp)) {
    const text = fresh();
    return text === old ? { path, action: "unchanged" } : { path, action: "updated", old, text };
  }
  const growth = stamp && growthOf(draft, stamp);
  if (growth?.length === 0) return { path, action: "unchanged" };
  const typed = scripture.typedAt(path);
  if (typed?.type === "question" && statusOf(typed) === "answered") {
    // The answer was given to these words, and released only the tasks that they name.
    const named = scripture
      .ofType("question")
      .flatMap((question) => related(scripture, question, "blocks").map((task) => task.path));
    const held = (draft.relations?.blocks ?? [])
      .flatMap((origin) => homes.get(origin) ?? [])
      .filter((task) => !named.includes(task));
    if (held.length === 0) return { path, action: "unchanged" };
    return kept(
      `is answered, so it cannot hold back ${some(held.map(idOf))}: to do that, ask a new question`,
    );
  }
  if (draft.type === "handoff") {
    const isOlder = compareHandoffs(draft.document.source, sourceOf(originOf(note) ?? "")) < 0;
    if (!stamp || isOlder || isEdited(old, stamp)) return { path, action: "unchanged" };
  }
  if (stamp && !isEdited(old, stamp)) {
    if (/^(?:planned|active)$/.test(statusIn(draft))) reopened.add(path);
    return { path, action: "updated", old, text: fresh() };
  }
  if (stamp?.body && note.faults.length === 0) {
    const latest = rendered();
    const text = withEditsKept(old, latest, stamp);
    if (text) return { path, action: "updated", old, text: stamped(text, draft, hashesOf(latest)) };
  }
  if (!stamp || !growth || note.faults.length > 0)
    return kept("has changed both here and in its source: merge them by hand");
  const added = bodyFrom(rendering, draft.document, growth).replaceAll("\n", lineEndOf(old));
  return { path, action: "updated", old, text: stamped(old + added, draft, stamp) };
}

/** If a note's source has moved, its origin is updated, even if nothing else in it changes. */
function withNewSource(
  scripture: Scripture,
  moves: ReadonlyMap<string, string>,
  planned: ImportAction,
): ImportAction {
  const note = scripture.noteAt(planned.path);
  const source = note?.faults.length === 0 && movedOrigin(note, moves);
  if (!source) return planned;
  const old = scripture.text(planned.path);
  const action = planned.action === "kept" ? "kept" : "updated";
  return { ...planned, action, old, text: setProperties(planned.text ?? old, { source }) };
}

/** The files that these actions copy into the vault: by each one's source, its new path. */
export const copiesOf = (actions: readonly ImportAction[]): Map<string, string> =>
  new Map(
    actions.flatMap(({ followUps }) => followUps.flatMap((one) => ("to" in one ? [[one.copy, one.to]] : []))),
  );

export const isWritten = ({ action }: Pick<ImportAction, "action">): boolean =>
  action === "created" || action === "updated";

/** What `check` would say of the notes that these actions write. */
async function problemsAfter(
  { change, read }: ImportContext,
  actions: readonly ImportAction[],
): Promise<Problem[]> {
  const { after } = change;
  const texts = new Map(actions.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]])));
  if (texts.size === 0) return [];

  const notes = [...texts].map(([path, text]) => read(path, text));
  const written = withNotes(
    { ...after, files: [...after.files, ...copiesOf(actions).values()] },
    notes,
    texts,
  );
  const touched = new Set([...change.touched, ...[...texts.keys()].map((path) => after.prefix + path)]);
  return (await judge({ ...change, after: written, touched })).filter(({ path }) => texts.has(path));
}

/** Decides what to write. A note whose text someone has edited only ever gains text at its end. */
export async function actionsFor(
  context: ImportContext,
  drafts: readonly NoteDraft[],
): Promise<{ actions: ImportAction[]; problems: Problem[] }> {
  const scripture = context.change.after;
  const moves = movesOf(scripture, drafts, context.isPlainFile);
  const homes = homesOf(scripture, drafts, moves);
  const draftAt = new Map(drafts.map((draft) => [homes.get(draft.origin), draft]));
  const facts = new Map<string, Note | undefined>();
  function factsAt(path: string): Note | undefined {
    if (facts.has(path)) return facts.get(path);
    const [draft, note] = [draftAt.get(path), scripture.noteAt(path)];
    const stamp = note && stampIn(note);
    if (!draft) return note;
    const follows = !note || (draft.outline && !stamp) || (stamp && !isEdited(scripture.text(path), stamp));
    const body = () => bodyFrom(renderingOf(roughly, draft, []), draft.document, draft.parts);
    return facts.set(path, follows ? context.read(path, body()) : note).get(path);
  }
  // A heading may hold a link, so the notes are rendered once with anchors unchanged, to learn their final headings.
  const links = { ...context, scripture, drafts, homes, factsAt };
  const roughly = relinker({ ...links, factsAt: () => undefined });
  const exactly = relinker(links);
  const mentioned = mentionFinder(links);
  const renderingOf = (relink: Relink, { origin }: NoteDraft, followUps: FollowUp[]): RenderContext => ({
    scripture,
    homes,
    mentioned,
    relink: (document, text, written) => relink(document, text, written, homes.get(origin) ?? "", followUps),
  });

  // An arc comes before its chunks, so a new one can join an arc that this import opens again.
  const reopened = new Set<string>();
  const actions = drafts.map((draft): ImportAction => {
    const followUps: FollowUp[] = [];
    const action = actionFor(context, renderingOf(exactly, draft, followUps), draft, followUps, reopened);
    return { draft, followUps, ...action };
  });
  const problems = await problemsAfter(context, actions);
  const allowed = actions.map((planned): ImportAction => {
    const refusal = problems.find((problem) => problem.path === planned.path && isError(problem));
    if (!refusal || planned.action !== "updated") return planned;
    const remark = `has changed in its source, but the gate would refuse that: ${refusal.message}`;
    return { draft: planned.draft, path: planned.path, action: "kept", followUps: [{ remark }] };
  });
  return {
    actions: allowed.map((planned) => withNewSource(scripture, moves, planned)),
    problems: allowed.some((planned, at) => planned !== actions[at])
      ? await problemsAfter(context, allowed)
      : problems,
  };
}
