import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { core } from "zod";
import { Failure, messageOf } from "../../errors.ts";
import { configFile, KEYS } from "./config-file.ts";
import { type Config, DEFAULT_CONFIG, FORMAT_VERSION } from "./config.ts";
import { type Complain, extendSchema } from "./extend-schema.ts";
import { cleanGlob } from "../globs.ts";
import { brief } from "../phrases.ts";
import { fold } from "../schema.ts";

const LONGEST = 1_000_000;

/** Where the deepest of these keys that exists stands in the text. */
function offsetOf(document: Document, keys: readonly PropertyKey[]): number {
  let [node, offset]: [unknown, number] = [document.contents, 0];
  for (const wanted of keys) {
    const item = isSeq(node) ? node.items[Number(wanted)] : undefined;
    const pair = isMap(node)
      ? node.items.findLast(({ key }) => isScalar(key) && fold(String(key.value)) === fold(String(wanted)))
      : { key: item, value: item };
    if (!isNode(pair?.key)) break;
    [node, offset] = [pair.value, pair.key.range?.[0] ?? offset];
  }
  return offset;
}

/** The line at an offset, and what cannot be seen in it. */
function quoted(text: string, offset: number): string {
  const line = /.*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1))?.[0] ?? "";
  const hint = line.includes("\u00A0") ? " It holds a no-break space: type a plain one." : "";
  return `. Expected YAML such as \`key: value\`, found "${brief(line, 60)}".${hint}`;
}

/** Levels are read in any letter case, as a note's values are, and also as `check` prints them. */
function foldLevels(data: unknown): void {
  const { rules } = Object(data) as { rules?: unknown };
  if (typeof rules !== "object" || rules === null) return;
  for (const [rule, level] of Object.entries(rules)) {
    if (typeof level === "string") Reflect.set(rules, rule, fold(level).replace(/^warning$/, "warn"));
  }
}

function keysAt([top, ...inner]: readonly PropertyKey[]): readonly string[] {
  if (top === "types") return inner.length > 1 ? KEYS.property : KEYS.type;
  return top === "rules" || top === "digest" || top === "land" || top === "why" ? KEYS[top] : KEYS.file;
}

function explain(issue: core.$ZodIssue, complain: Complain): void {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    const known = keysAt(path);
    for (const key of issue.keys)
      complain([...path, key], `unknown key; expected one of ${known.join(", ")}`);
    return;
  }
  const expected = issue.message
    .replace(/^[A-Z][\w ]+: |, received .*/g, "")
    .replace(/expected (?:object|record)/, "expected `key: value` lines")
    .replace("expected boolean", "expected true or false")
    .replace("expected string", "expected text")
    .replaceAll('"|"', ", ")
    .replaceAll('"', "");
  complain(
    path,
    `${expected}, found ${issue.input === null ? "nothing" : brief(JSON.stringify(issue.input), 60)}`,
  );
}

/** Deletes the value at a path of keys, so that the rest can still be checked. */
function drop(data: unknown, [key, ...inner]: readonly PropertyKey[]): void {
  if (typeof data !== "object" || data === null || key === undefined) return;
  const value: unknown = Reflect.get(data, key);
  if (inner.length === 0 || Array.isArray(value)) Reflect.deleteProperty(data, key);
  else drop(value, inner);
}

/** Reads nw-kb.yaml. Throws a Failure that lists each mistake with its line. */
export function parseConfig(saved: string, fileName: string): Config {
  if (saved.length > LONGEST) throw new Failure(`${fileName}:1: the file is over ${LONGEST} characters.`);
  const text = saved.replace(/\r(?!\n)/g, "\n");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  const mistakes: [line: number, message: string][] = [];
  const report = (offset: number, message: string): void => {
    mistakes.push([Math.max(1, lineCounter.linePos(offset).line), message]);
  };
  const complain: Complain = (keys, message) => {
    report(offsetOf(document, keys), `${keys.map(String).join(".") || "settings"}: ${message}`);
  };
  const failure = (): Failure =>
    new Failure(
      mistakes
        .sort(([a], [b]) => a - b)
        .map(([line, message]) => `${fileName}:${line}: ${message}`)
        .join("\n"),
    );

  const garbled = text.search(/\0|^[^#\n]*\uFFFD/m);
  // Later errors of syntax mostly follow from the first.
  const [syntax] = document.errors;
  if (garbled >= 0) report(garbled, "the file is not UTF-8 text. Save it as UTF-8.");
  else if (syntax) report(syntax.pos[0], syntax.message + quoted(text, syntax.pos[0]));
  const version = Number(isMap(document.contents) && document.get("version"));
  if (mistakes.length === 0 && version > FORMAT_VERSION) {
    complain(
      ["version"],
      `this vault has format ${version}, and this nw-kb reads up to ${FORMAT_VERSION}. Upgrade nw-kb.`,
    );
  }
  if (mistakes.length > 0) throw failure();
  let data: unknown;
  try {
    data = JSON.parse(JSON.stringify(document.toJS() ?? {}));
  } catch (error) {
    report(
      Math.max(0, text.search(/(?<=\s)\*/)),
      `${messageOf(error).split("\n")[0] ?? ""}. Put quotes round a value that starts with *.`,
    );
    throw failure();
  }

  foldLevels(data);
  for (const issue of configFile.safeParse(data, { reportInput: true }).error?.issues ?? []) {
    explain(issue, complain);
    for (const key of issue.code === "unrecognized_keys" ? issue.keys : [undefined]) {
      drop(data, key === undefined ? issue.path : [...issue.path, key]);
    }
  }
  const file = configFile.safeParse(data).data;
  const schema = extendSchema(file?.types, complain);
  if (!file || mistakes.length > 0) throw failure();
  return {
    schema,
    levels: file.rules ?? {},
    ignore: (file.ignore ?? []).map(cleanGlob),
    proofs: {
      checks: (file.checks ?? []).map(cleanGlob),
      carry: (file.carry ?? []).map(cleanGlob),
      setup: file.setup ?? undefined,
    },
    why: { sections: file.why?.sections ?? [] },
    land: { ...DEFAULT_CONFIG.land, ...file.land },
    digest: {
      budget: file.digest?.budget ?? DEFAULT_CONFIG.digest.budget,
      queries: file.digest?.queries ?? {},
    },
  };
}
