import { idOf, isHidden } from "../notes/note.ts";
import { nameOf, relativePath, splitLink } from "../notes/resolve.ts";
import type { TextEdit } from "../notes/source.ts";
import { isPlaceholder, shortestTarget } from "../scripture/links/links.ts";
import { type Destination, destinationFinder, type LinkContext } from "./destinations.ts";
import type { Document } from "./document.ts";
import { hashOf } from "./stamp.ts";

type DocumentLink = Document["links"][number];

/** A file to copy into the vault for a link, or a remark for the report. */
export type FollowUp = { readonly remark: string } | { readonly copy: string; readonly to: string };

/** The edits that make a link, which stands in `text`, work from the note at `from`. */
export type Relink = (
  document: Document,
  text: string,
  written: DocumentLink,
  from: string,
  followUps: FollowUp[],
) => TextEdit[];

const MEDIA = /\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp4|webm|mov|mp3|wav)$/i;

const encoded = (text: string): string =>
  text.replace(/[%\s()<>|"'\\?]|&(?=\w+;)/g, (char) =>
    char < "\x7f"
      ? `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`
      : encodeURIComponent(char),
  );

const inserted = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** Escapes a link with backslashes, so that it reads the same but is plain text. */
function unlinked(text: string, { link, start, end }: DocumentLink): TextEdit[] {
  const opening = link.markdown
    ? start - (/[(:]\s*<?$/.exec(text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0)
    : text.lastIndexOf("[[", start);
  if (!link.markdown) return [inserted(opening, "\\"), inserted(opening + 1, "\\")];
  // A definition turns into a paragraph, which would swallow the definitions below it.
  const lineEnd = `${text}\n`.indexOf("\n", end);
  return [inserted(opening, "\\"), ...(text[opening] === ":" ? [inserted(lineEnd, "\n")] : [])];
}

export function relinker(context: LinkContext): Relink {
  const { scripture, homes, isPlainFile } = context;
  const { prefix } = scripture;
  const destinationOf = destinationFinder(context);
  const made = new Set(homes.values());
  const inVault = (path: string): boolean => path.startsWith(prefix) && !isHidden(path.slice(prefix.length));

  /** Obsidian shows only what lies in the vault, so an embedded image is copied there. */
  function attached(found: Destination, followUps: FollowUp[]): Destination {
    if (inVault(found.path) || !MEDIA.test(found.path) || !isPlainFile(found.path)) return found;
    const name = nameOf(found.path).replace(/^\.|[#^[\]|\\:*"<>?]/g, "-");
    const to = `imported/attachments/${name.replace(/(?=\.\w+$)/, `-${hashOf(found.path).slice(0, 6)}`)}`;
    followUps.push({ copy: found.path, to });
    return { ...found, path: prefix + to };
  }

  return (document, text, written, from, followUps) => {
    const { link, start, end, html, inTable } = written;
    if (isPlaceholder(link.link)) return [];
    const reached = destinationOf(document, link);
    if (!reached) {
      followUps.push({ remark: `its link to ${link.link} led to no file of the repository: kept as text` });
      return html ? [] : unlinked(text, written);
    }
    if (reached.lostAnchor)
      followUps.push({ remark: `its link to ${link.link} named no heading: it leads to the note` });
    const { path, subpath } = link.embed ? attached(reached, followUps) : reached;
    const own = path === prefix + from && subpath !== "";
    const url =
      (own ? "" : encoded(relativePath(path, prefix + from)).replaceAll("#", "%23")) + encoded(subpath);
    if (link.markdown) return [{ start, end, text: url }];

    const closing = text.indexOf("]]", end);
    const label = text
      .slice(end, closing)
      .replace(/^\s*\\?\|/, "")
      .trim();
    const note = path.slice(prefix.length);
    if (!inVault(path) || reached.byGithub) {
      const whole = { start: text.lastIndexOf("[[", start), end: closing + 2 };
      return [{ ...whole, text: `[${label || link.link}](${url})` }];
    }
    const known = scripture.files.includes(note) && !made.has(note);
    const target = own ? "" : known ? shortestTarget(scripture.resolver(), note, from) : idOf(note);
    const renamed = !label && !link.embed && target !== splitLink(link.link).target;
    const shown = renamed ? `${inTable ? "\\" : ""}|${text.slice(start, end)}` : "";
    return [{ start, end, text: target + subpath + shown }];
  };
}
