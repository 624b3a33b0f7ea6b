import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure, messageOf } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import type { Review } from "../reports/review/model.ts";
import { periodName } from "../reports/review/wording.ts";
import { realPath, writeAtomically } from "../system/disk.ts";

const DOCTYPE = "<!doctype html>";

const escaped = (text: string): string => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const allowed = (source: string): string =>
  `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** The review as one file. Its policy lets it run its own script and styles, and load nothing. */
export function reviewPage(review: Review, built = import.meta.dirname): string {
  const script = readFileSync(join(built, "page.js"), "utf8").replaceAll("<!--", "\\x3c!--");
  const styles = readFileSync(join(built, "page.css"), "utf8");
  // The page gets passed around, and has no use for this machine's folders.
  const data = JSON.stringify(review, function (this: object, key, value: unknown) {
    return key === "vault" && this !== review.texts ? undefined : value;
  });
  return `${DOCTYPE}
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${allowed(script)}; style-src ${allowed(styles)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(`${review.project}: review of ${periodName(review.period)}`)}</title>
<style>${styles}</style>
<main><noscript>This page draws the review with JavaScript. For the same review as text, run: nw-kb review</noscript></main>
<script type="application/json" id="review">${maskSecrets(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}

/** Only an earlier page is overwritten, so that a mistyped path cannot destroy another file. */
function isFree(path: string): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return !/\.md$/i.test(path);
  return (
    found.isFile() &&
    (found.size === 0 || /\.html?$/i.test(path) || readFileSync(path, "utf8").startsWith(DOCTYPE))
  );
}

export function writePage(file: string, page: string): void {
  try {
    const path = realPath(resolve(file));
    if (!isFree(path)) throw new Error("it is no HTML file. Give a name such as review.html.");
    writeAtomically(path, page);
  } catch (error) {
    throw new Failure(`Could not write ${file}: ${messageOf(error)}`);
  }
}
