import type { Citation, Facts } from "./note.ts";
import { matchesIn, unicodePattern } from "./pattern.ts";
import { FENCED_CODE, INLINE_CODE, visibleText } from "./sections.ts";
import { bodyStart, lineFinder, onlyLineEnds } from "./source.ts";

// What a text says about code, in the forms that people already write. Whether a word really names something in
// the code is not decided here: a citation is judged only if the code once agreed with it.

type Claim = Omit<Citation, "line" | "text">;

const LONGEST_SPAN = 300;
const BLOCKS = new RegExp(FENCED_CODE, "gm");
const SPANS = new RegExp(INLINE_CODE, "g");

/** A file's name without a folder looks like `object.member`, so its extension must be a known one. */
const FILE_NAME =
  /\w\.(?:[chmsSR]|cc|cpp|cxx|hh|hpp|mm|cs|rs|go|pyi?|java|kts?|scala|swift|[cm]?[jt]sx?|vue|svelte|rb|php|p[lm]|lua|zig|nim|dart|exs?|erl|hs|mli?|clj|jl|sh|bash|ps1|sql|proto|tf|asm|ld|mk|cmake|s?css|html|json|toml|ya?ml|md)$/;

const WORD = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const NAME = String.raw`${WORD}(?:(?:::|\.|->|#)~?${WORD})*`;
const LITERAL = String.raw`"[^"]*"|'[^']*'|[-(]*\d[\w.'*+<() ]*|[Tt]rue|[Ff]alse`;

function pattern(source: string): Pick<RegExp, "exec"> {
  const suiting = unicodePattern(source);
  return { exec: (text) => suiting(text).exec(text) };
}

const PATH = pattern(
  String.raw`^(?<path>[\p{L}\p{N}_.@+/()[\] -]+?)(?:(?::|#L)(?<first>\d+)(?:[-–]L?\d+|:\d+)?|(?:#|::?)(?<name>${NAME})(?:\(\))?)?$`,
);
const KEYWORD = "fn|func|def|function|class|struct|enum|union|trait|interface|type";
const SYMBOL = pattern(
  String.raw`^(?:(?:pub|async|await|new|const|${KEYWORD}) )*[@&*.]?(?<name>${NAME})!?(?:<[^()]*>)?(?<call>\(.*\))?;?$`,
);
const SIGNATURE = pattern(
  String.raw`^(?!return|await|new|else)(?:[\w:<>]+[ *&]+){1,4}(?<name>${NAME})\([^()]*(?:\)[ ;{]*)?$`,
);
/** An expression or a signature that starts with a name: `mode == FAST`, `flush() error`. */
const LEADING = pattern(String.raw`^(?<name>${NAME})(?: ?[!=]?= ?[\w"']|\([^()]*\) (?:-> )?[\w(*])`);
const CONSTANT = pattern(
  String.raw`^(?:# *define +(?<macro>\w+) +|(?:\w+ )*?(?<name>${NAME})(?: *: *[\w&]+)? *(?:==?|:=?) *)(?<value>${LITERAL})[ ;,]*(?:(?://|/\*|#).*)?$`,
);
const DECLARED = pattern(
  String.raw`^(?:(?:pub|public|export|async|static|typedef) )*(?:${KEYWORD}) (?:\([^()]*\) )?(?<name>${WORD})`,
);
/** As Elixir and Erlang name a function: `heat_up/2`, `Oven.heat/2`. */
const WITH_ARITY = /^(?:(?:[A-Z]\w*\.)+[a-z]\w*|[a-z]+_\w+)(?=[?!]?\/\d$)/;

/** A value that prose or a table gives just after a name: "is 4", "(4)", "| 4 |", "defaults to `4`". */
const VALUE_AFTER =
  /^\**(?:[\s:=|(,*]|\b(?:is|currently|now|set|to|of|equals|defaults?)\b){1,12}(?:`([^`]+)`|(-?(?:0x[\da-f]+|\d+(?:[,_]\d{3})*(?:\.\d+)?))(?![\w%]|[.,]\d| ?[*×^]))/i;

/** A value after one of these words is an instruction or a condition, and says nothing of the code. */
const SUPPOSING = /\b(?:set|setting|if|when|unless|with|pass|use|e\.g\.)(?: the)?[\s,]*$/i;

/** Words around a code span which say that the thing is gone, so that the sentence is true without it. */
const GONE_BEFORE =
  /(?:~~|\b(?:formerly|previously|used to(?: be)?|no longer \w+|renamed from|removed|(?:the|an?) (?:old|former)|replace[sd]|there is no)(?: (?:called|named|known as|the|in))*:? )$/i;
const GONE_AFTER =
  /^(?: \w+)? (?:(?:was|were|has been|have been|is now|are now) (?:since )?(?:removed|deleted|renamed|replaced|dropped|moved)|(?:is|are) gone|no longer exists?|used to)\b/i;

function pathClaim(text: string): Claim | undefined {
  const { path, first, name } = PATH.exec(text)?.groups ?? {};
  if (
    !path ||
    !(FILE_NAME.test(path) || /[^./]\/|\/[^./]/.test(path) || ((first ?? name) && /\.\w+$/.test(path)))
  )
    return undefined;
  if (name && !/\.\w+$/.test(path)) return undefined;
  return { path, ...(name && { name }), ...(first && { codeLine: Number(first) }) };
}

function constantClaim(text: string): Claim | undefined {
  const { macro, name = macro, value } = CONSTANT.exec(text)?.groups ?? {};
  return name && value ? { name, value: value.trim() } : undefined;
}

function symbolClaim(text: string): Claim | undefined {
  const { name } =
    (SYMBOL.exec(text) ?? SIGNATURE.exec(text) ?? DECLARED.exec(text) ?? LEADING.exec(text))?.groups ?? {};
  return name && name.length > 2 ? { name } : undefined;
}

/** What one code span claims. Several words may be a command with paths in it, or a path with spaces. */
function claimsOf(span: string): Claim[] {
  const isCall = /^[^/#:]*\(.*\)$/.test(span);
  const words = span.split(" ");
  const name = WITH_ARITY.exec(span)?.[0];
  const path = isCall ? undefined : pathClaim(span);
  const claim = name
    ? { name }
    : ((words.length > 1 ? undefined : path) ?? constantClaim(span) ?? symbolClaim(span));
  if (claim) return [claim];
  const inWords = words.flatMap((word) => (word.includes("/") && pathClaim(word)) || []);
  return path && /(?:\.\w+|\/)$/.test(path.path ?? "") ? [...inWords, path] : inWords;
}

/** The label of a link to the web names something there, and a plain word names the page that it leads to. */
const isOnlyALabel = (text: string, after: string): boolean =>
  /^\]\(<?https?:/.test(after) || (/^[A-Z][a-z]+$/.test(text) && /^\]\([^#)]+\.md>?\)/.test(after));

function spanCitations(source: string, line: number): Citation[] {
  return matchesIn(source, SPANS).flatMap(({ 0: span, index }) => {
    const text = span.replace(/^`+|`+$/g, "").trim();
    const before = source.slice(Math.max(0, index - 40), index);
    const after = source.slice(index + span.length, index + span.length + 80);
    if (text.length > LONGEST_SPAN || GONE_BEFORE.test(before) || GONE_AFTER.test(after)) return [];
    if (before.endsWith("[") && isOnlyALabel(text, after)) return [];
    return claimsOf(text).map(({ value: own, ...claim }) => {
      const [, quoted, plain] = (claim.name && !text.endsWith(")") && VALUE_AFTER.exec(after)) || [];
      const value = SUPPOSING.test(before) ? undefined : (own ?? quoted ?? plain);
      return { line, text, ...claim, ...(value && { value }) };
    });
  });
}

const LINK_TARGET = /\]\(<?([^\s()<>]+)/g;
const ON_A_FORGE =
  /^https:\/\/[^/]+\/[^/]+\/([^/]+)\/(?:-\/)?(?:blob|tree)\/(?:main|master|HEAD)\/([^/]+\/.+)/;

function linkCitations(source: string, line: number): Citation[] {
  return matchesIn(source.replace(SPANS, ""), LINK_TARGET).flatMap(({ 1: url = "" }) => {
    const [, repository, text = url] = ON_A_FORGE.exec(url) ?? [];
    const claim = /^\w+:\/|\.(?:md|html|png|jpe?g|gif|svg)(?:#|$)/i.test(text) ? undefined : pathClaim(text);
    return claim
      ? { line, text, ...claim, ...(repository ? { form: "url", repository } : { form: "link" }) }
      : [];
  });
}

/** Blocks that hold commands, output or data, where nothing is defined. */
const NOT_SOURCE =
  /^[\s>]*[`~]+\s*(?:sh|bash|zsh|shell|console|te?xt|diff|json|ya?ml|toml|ini|mermaid|nw-kb)\b/i;

/** What a code block defines at its outermost level. */
function blockCitations(block: string, firstLine: number): Citation[] {
  if (NOT_SOURCE.test(block)) return [];
  const margin = block.search(/[`~]/);
  return block.split("\n").flatMap((source, at) => {
    const text = source.slice(margin).trimEnd();
    if (text.length > LONGEST_SPAN) return [];
    const name = (DECLARED.exec(text) ?? SIGNATURE.exec(text))?.groups?.name;
    const claim = constantClaim(text) ?? (name ? { name } : undefined);
    return claim ? { line: firstLine + at, text, ...claim, form: "block" } : [];
  });
}

/** The citations of a Markdown text, in order. Its frontmatter and its comments cite nothing. */
export function citationsIn(markdown: string): Citation[] {
  if (!/`|~~~|\]\(/.test(markdown)) return [];
  const start = bodyStart(markdown);
  const firstLine = lineFinder(markdown.slice(0, start))(start);
  const body = visibleText(markdown.slice(start));
  const lineAt = lineFinder(body);
  const found: Citation[][] = [];
  const prose = body.replace(BLOCKS, (block: string, _fence, offset: number) => {
    found.push(blockCitations(block, firstLine + lineAt(offset) - 1));
    return onlyLineEnds(block);
  });
  prose.split("\n").forEach((source, at) => {
    if (source.includes("`")) found.push(spanCitations(source, firstLine + at));
    if (source.includes("](")) found.push(linkCitations(source, firstLine + at));
  });
  return found.flat().sort((a, b) => a.line - b.line);
}

/** Most notes cite nothing, and then the key is left out of what is stored. */
export function citationFacts(markdown: string): Pick<Facts, "citations"> {
  const citations = citationsIn(markdown);
  return citations.length > 0 ? { citations } : {};
}
