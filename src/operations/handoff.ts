import { setProperties } from "../notes/edit-properties.ts";
import { idOf, type Note } from "../notes/note.ts";
import { passage, sectionRange } from "../notes/sections.ts";
import { lineEndOf } from "../notes/source.ts";
import { timestampOf } from "../scripture/dates.ts";
import { HANDOFF_SECTIONS, handoffOf, type HandoffParts } from "../scripture/journal.ts";
import { assign, ownName, updatesFor } from "./assignments.ts";
import { pathFor, typeNamed } from "./create.ts";
import { fitText, type Mend, secretMasker } from "./safe-text.ts";
import { readerOf, type WriteResult } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

/** The note with a section's text replaced, or with the section added. With no text, one that exists is kept. */
function withSection(
  text: string,
  heading: string,
  body: string | undefined,
  read: (text: string) => Note,
): string {
  const range = sectionRange(read(text), heading);
  if (range && body === undefined) return text;
  const eol = lineEndOf(text);
  const lines = text.replace(/(?<!\n)$/, eol).split(/(?<=\n)/);
  const content = body?.trim() ? `\n${passage(body, read)}\n`.replaceAll("\n", eol) : "";
  if (!range) return `${lines.join("")}${eol}## ${heading}${eol}${content}`;
  const rest = lines.slice(range.last).join("");
  return lines.slice(0, range.first).join("") + content + (rest && eol + rest);
}

/** Writes the given parts of this agent's handoff, keeps the others, and stamps it with HEAD and the time. */
export async function handOff(workspace: Workspace, parts: HandoffParts): Promise<WriteResult> {
  const [scripture, head] = await Promise.all([workspace.scripture(), workspace.head()]);
  const { agent } = workspace;
  const now = workspace.now();
  const { schema } = typeNamed(scripture, "handoff");
  const path = handoffOf(scripture, agent)?.path ?? pathFor(schema, schema.prefix + agent);
  const read = (text: string): Note => readerOf(workspace)(path, text);
  const stamps = assign({ type: ownName("handoff", schema), agent, head, updated: timestampOf(now) });

  const masker = secretMasker();
  const sections = Object.entries(HANDOFF_SECTIONS).map(([name, heading]) => {
    const part = parts[name as keyof HandoffParts];
    return { heading, body: part && masker.mask(part) };
  });

  const edit = (old = "", mend: Mend): string =>
    sections.reduce(
      (text, { heading, body }) => withSection(text, heading, body && mend(body), read),
      setProperties(old, updatesFor(scripture, read(old), stamps, now)),
    );
  const { mend, problems } = await fitText(workspace, path, (tried) => edit(scripture.text(path), tried));
  await workspace.update(path, (old) => edit(old, mend));
  return { id: idOf(path), path, problems: [...masker.warnings(path), ...problems] };
}
