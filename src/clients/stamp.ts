// What `init` writes for agents carries a stamp: a hash of the rest of its text. So a later version, in any clone, can
// tell a text that it may renew or remove from one that holds the user's words.
import { createHash } from "node:crypto";

/** Stands in a text where its stamp will be. */
export const STAMP = "nw-kb:00000000";

const ANY_STAMP = /nw-kb:[0-9a-f]{8}\b/;

/** The hashes of what 0.1.0 wrote, which had no stamps, with the vault's folder taken out. */
const UNSTAMPED = new Set(
  "ea6974fb a37e547a 90087320 ad5e03f1 8ab7fa55 6253cf00 b6bdc628 8ba826c2 84775633".split(" "),
);

/** White space is left out, since line ends and formatters change it. */
const hashOf = (text: string): string =>
  createHash("sha256").update(text.replace(ANY_STAMP, "").replace(/\s+/g, "")).digest("hex").slice(0, 8);

export const stamped = (text: string): string => text.replace(STAMP, `nw-kb:${hashOf(text)}`);

/** Whether a text is as some version of nw-kb wrote it. */
export function isUnedited(text: string): boolean {
  const stamp = ANY_STAMP.exec(text)?.[0];
  if (stamp) return stamp === `nw-kb:${hashOf(text)}`;
  return UNSTAMPED.has(hashOf(text.replace(/`[^`\n]*\/(?=(Home|Workflow)\.md`)/g, "`")));
}

/** The text that `init` leaves: its own, unless the old one says the same or was edited. */
export const renewed = (old: string, own: string): string =>
  hashOf(old) !== hashOf(own) && isUnedited(old) ? own : old;

/** Whether the user's edits keep a text from being renewed. An edit of this version's text withholds nothing. */
export const isWithheld = (old: string, own: string): boolean =>
  !isUnedited(old) && ANY_STAMP.exec(old)?.[0] !== ANY_STAMP.exec(own)?.[0];
