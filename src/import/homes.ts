import { type Note, originOf, sourceOf } from "../notes/note.ts";
import { foldName, nameOf } from "../notes/resolve.ts";
import { pathFor, typeNamed } from "../operations/create.ts";
import { slugOf } from "../operations/destination.ts";
import { handoffOf } from "../scripture/journal.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { isWhole, mergedInto, type NoteDraft } from "./draft.ts";
import { hashOf } from "./stamp.ts";

/** A note's origin, once its source has gone where `moves` says. */
export function movedOrigin(note: Note, moves: ReadonlyMap<string, string>): string | undefined {
  const origin = originOf(note) ?? "";
  const moved = moves.get(sourceOf(origin));
  return moved && moved + origin.slice(sourceOf(origin).length);
}

/** Where letter case does not count, an agent would load a note of such a name as its instructions. */
const RESERVED = ["claude.md", "agents.md", "gemini.md"];

/** The path of each origin's note: where an earlier import's now is, or else under a name that no file has. */
export function homesOf(
  scripture: Scripture,
  drafts: readonly NoteDraft[],
  moves: ReadonlyMap<string, string>,
): Map<string, string> {
  const homes = new Map(
    scripture.notes.flatMap((note) => {
      const origin = movedOrigin(note, moves) ?? originOf(note);
      return origin ? [[origin, note.path]] : [];
    }),
  );
  const taken = new Set([...RESERVED, ...scripture.files.map((path) => foldName(nameOf(path)))]);

  function freePath(draft: NoteDraft): string {
    const { type, folder = "imported", name, origin, document } = draft;
    const schema = type ? typeNamed(scripture, type).schema : { folder, prefix: "" };
    const id = (name.startsWith(schema.prefix) ? name : schema.prefix + name).replace(/-$/, "") || "note";
    const [file = "", parent = ""] = document.source
      .replace(/\.\w+$/, "")
      .split("/")
      .reverse();
    const within = slugOf(isWhole(draft) ? parent : file) || "imported";
    const ids = [id, ...(type ? [] : [`${within}-${id}`])];
    let free = ids.find((one) => !taken.has(foldName(`${one}.md`)));
    for (let salt = origin; !free || taken.has(foldName(`${free}.md`)); salt += "+")
      free = `${id}-${hashOf(salt).slice(0, 4)}`;
    taken.add(foldName(`${free}.md`));
    return pathFor(schema, free);
  }

  for (const draft of drafts.filter(({ origin }) => !homes.has(origin))) {
    // There is one current handoff, whichever file it was made from.
    const current =
      draft.type === "handoff"
        ? (scripture.ofType("handoff").find(({ note }) => originOf(note)) ?? handoffOf(scripture, draft.name))
        : undefined;
    homes.set(draft.origin, draft.outline ?? current?.path ?? freePath(draft));
  }
  for (const draft of drafts) {
    for (const { origin } of mergedInto(draft)) homes.set(origin, homes.get(draft.origin) ?? "");
  }
  return homes;
}
