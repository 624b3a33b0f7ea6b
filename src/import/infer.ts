import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { readIfPresent } from "../system/disk.ts";
import { vaultFiles } from "../workspace/vault-files.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { judge } from "../rules/judging/judge.ts";
import type { Problem } from "../rules/rule.ts";
import { CONFIG_FILE, DEFAULT_CONFIG } from "../scripture/config/config.ts";
import { globMatcher } from "../scripture/globs.ts";
import { configText, describedTypes, worthSaying } from "../scripture/infer/config-text.ts";
import { type InferredType, inferTypes, templateFolders } from "../scripture/infer/types.ts";
import { parseConfig } from "../scripture/config/parse-config.ts";
import { count } from "../scripture/phrases.ts";
import { buildScripture } from "../scripture/scripture.ts";

export interface Inference {
  /** The whole of nw-kb.yaml, with what was added. */
  readonly text: string;
  readonly changed: boolean;
  readonly types: readonly InferredType[];
  /** What `check` will find, apart from what needs the code. */
  readonly problems: readonly Problem[];
}

/** Describes a vault's own types in its nw-kb.yaml, which only ever gains text. */
export async function inferSchema(workspace: DiskWorkspace, dryRun: boolean): Promise<Inference> {
  const { place } = workspace;
  const existing = readIfPresent(join(place.vault, CONFIG_FILE));
  const found = await workspace.scripture({ noCode: true });
  if (found.notes.length === 0) throw new Refusal(`${place.vault} holds no notes to infer a schema from.`);
  const ignore = templateFolders(found);
  const isTemplate = globMatcher(ignore);
  const vault = {
    ...found,
    config: place.configured ? found.config : DEFAULT_CONFIG,
    notes: found.notes.filter(({ path }) => !isTemplate(path)),
  };
  const types = worthSaying(inferTypes(vault, describedTypes(existing ?? "")));
  const text = configText(existing, types, ignore);
  const config = parseConfig(text, `${CONFIG_FILE} as inferred`);
  const isIgnored = globMatcher(config.ignore);
  const after = buildScripture({
    ...found,
    config,
    notes: found.notes.filter(({ path }) => !isIgnored(path)),
  });
  if (!dryRun) {
    await vaultFiles({ ...place, configured: true }).update(CONFIG_FILE, (present) => {
      if (present === existing) return text;
      throw new Refusal(`${CONFIG_FILE} changed meanwhile, and was left as it is. Run this again.`);
    });
  }
  return {
    text,
    changed: text !== existing,
    types,
    problems: await judge({ after, mode: "whole", touched: new Set() }),
  };
}

/** A line for each type, with the guesses that most need a second look: its other names. */
export function inferenceLines({ types }: Inference): string[] {
  return types.map(({ name, notes, changes }) => {
    const guesses = Object.entries(changes.properties ?? {}).flatMap(([key, property]) => [
      ...(property?.aka ?? []).map((own) => `${own} is ${key}`),
      ...Object.entries(property?.["values-aka"] ?? {}).flatMap(([value, names]) =>
        names.filter((own) => own !== value).map((own) => `${own} is ${value}`),
      ),
    ]);
    const own = changes.aka?.filter((one) => one !== name).join(", ");
    return `  ${own ? `${own} is ${name}` : name}: ${[count(notes, "note"), ...guesses].join("; ")}`;
  });
}
