import { groupBy, reachable } from "../../notes/group.ts";
import { folderOf } from "../../notes/resolve.ts";
import { brief } from "../../scripture/phrases.ts";
import { stemOf } from "../document.ts";
import { isSpan, isWhole, type NoteDraft, statusIn, withRemarks } from "../draft.ts";
import { NO_SUCCESSOR } from "./decision-status.ts";
import { anyOf } from "./decision-words.ts";

const SELF = "(?:this(?: (?:rfc|adr|record|decision|proposal))?|it)";
/** As a field, a status, or a sentence about the record itself. "Partly superseded" matches none of these. */
const claim = (verb: string): RegExp =>
  new RegExp(
    `(?:^[ \\t>*_+|#-]*(?:(?:${anyOf("status")})[*_ ]*[:|]?[*_ "']*)?|^[ \\t>*_+|-]*(?:status[*_ :|]*)?accepted\\b[^\\n]{0,30}?[.;,(—–] *|\\b${SELF} (?:has been |was |is )?)(?:${verb})(?![a-zé])[*_"':| \\t]*(?:\\n[\\s*-]*)?(.*)`,
    "gim",
  );
const SUPERSEDES = claim(anyOf("supersedes"));
const SUPERSEDED_BY = claim(anyOf("supersededBy"));
/** One record after another: a link, or a number such as `ADR-0007`. */
const MENTION =
  /(?:[\s,&*_"'`]|and\b)*(?:\[\[([^\]|#]+)[^\]]*\]\]|\[([^\]]*)\](?:\(([^()\s#]*)[^()]*\)|\[[^\]]*\])?|((?:adr|rfc|dec|dr|d)?[-_ #]*\d+(?![\d.]\d)[\w-]*))/giy;

const nameOf = (origin: string): string => origin.split("#")[1] ?? stemOf(origin);
/** Records are numbered within their folder, or their log. */
const seriesOf = (origin: string): string =>
  origin.includes("#") ? origin.replace(/#.*/, "#") : folderOf(origin);
const numberOf = (name: string): number => Number(/^\W*(?:[a-z]{1,8}[-_ #]*)?(\d+)/i.exec(name)?.[1]);

/** What follows each such claim of a record. */
function claimsOf(draft: NoteDraft, pattern: RegExp): string[] {
  const { document, parts } = draft;
  const head = isWhole(draft) ? document.text.slice(0, document.body.start) : "";
  const text = parts.map((part) => (isSpan(part) ? document.prose.slice(part.start, part.end) : "")).join("");
  return [...(head + text).matchAll(pattern)].flatMap(([, rest = ""]) =>
    NO_SUCCESSOR.test(rest) ? [] : rest,
  );
}

/** Gives each decision the ones that it supersedes, whichever of the two says so. `earlier` were imported before. */
export function withSupersession(drafts: readonly NoteDraft[], earlier: readonly string[]): NoteDraft[] {
  const decisions = drafts.filter(({ type }) => type === "decision");
  const origins = [...new Set([...decisions.map(({ origin }) => origin), ...earlier])];
  const byName = groupBy(origins, (origin) => nameOf(origin).toLowerCase());
  const byNumber = groupBy(origins, (origin) => `${seriesOf(origin)}${numberOf(nameOf(origin))}`);

  function named(draft: NoteDraft, pattern: RegExp): string[] {
    const { origin } = draft;
    return claimsOf(draft, pattern)
      .flatMap((rest) => [...rest.matchAll(MENTION)])
      .flatMap(([, wiki, label, target, number]) => {
        const name = stemOf(wiki ?? target ?? number ?? "").toLowerCase();
        const sameName = byName.get(name) ?? [];
        const numbered = byNumber.get(`${seriesOf(origin)}${numberOf(label ?? name)}`) ?? [];
        const near = sameName.filter((other) => seriesOf(other) === seriesOf(origin));
        return [near, sameName, numbered].find((found) => found.length === 1) ?? [];
      });
  }

  const edges = new Map<string, Set<string>>();
  const add = (newer: string, older: string): void => {
    const closesCircle = reachable([older], (one) => edges.get(one) ?? []).has(newer);
    if (!closesCircle) edges.set(newer, (edges.get(newer) ?? new Set<string>()).add(older));
  };
  const replaced = new Set<string>();
  for (const draft of decisions) {
    for (const older of named(draft, SUPERSEDES)) add(draft.origin, older);
    for (const newer of named(draft, SUPERSEDED_BY).filter((other) => other !== draft.origin)) {
      add(newer, draft.origin);
      replaced.add(draft.origin);
    }
  }
  return drafts.map((draft) => {
    if (draft.type !== "decision") return draft;
    const status = replaced.has(draft.origin) ? "superseded" : statusIn(draft);
    // An empty field is followed by the next field.
    const successor = claimsOf(draft, SUPERSEDED_BY).find(
      (rest) => !/^[^[]*[:|]|^#/.test(rest.replace(/https?:|\|\s*$/g, "")),
    );
    const doubts =
      successor && status !== "superseded"
        ? [`says that "${brief(successor, 40)}" supersedes it, which is no record here: ${status}`]
        : [];
    const supersedes = [...(edges.get(draft.origin) ?? [])];
    return withRemarks(
      { ...draft, properties: { ...draft.properties, status }, relations: { supersedes } },
      ...doubts,
    );
  });
}
