import { originOf } from "../notes/note.ts";
import { sectionText } from "../notes/sections.ts";
import { statusOf } from "./properties.ts";
import type { BareScripture, TypedNote } from "./scripture.ts";

/** Whether a charter is still as `init` wrote it: each of its sections holds only a prompt in italics. */
export function isBlankOutline(scripture: BareScripture, charter: TypedNote): boolean {
  const { note, type, path } = charter;
  if (type !== "charter" || statusOf(charter) !== "draft" || originOf(note)) return false;
  const sections = note.headings.filter(({ level }) => level > 1);
  const text = scripture.text(path);
  const opening = text.split(/^## /m)[0]?.split(/^# .*/m)[1]?.trim() ?? "";
  return (
    sections.length > 0 &&
    (opening === "" || /^[^.]*\[\[Vision\]\](?:.|\r?\n(?!\r?\n))*$/.test(opening)) &&
    sections.every(({ heading }) => /^_[^_]*_$/.test(sectionText(note, text, heading) ?? ""))
  );
}
