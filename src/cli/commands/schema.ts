import { existsSync } from "node:fs";
import { Failure } from "../../errors.ts";
import { groupBy } from "../../notes/group.ts";
import { loadConfig } from "../../workspace/config.ts";
import { findPlace, type Place, placeOf } from "../../workspace/place.ts";
import { findRepo } from "../../git/repo.ts";
import { CONFIG_FILE, DEFAULT_CONFIG } from "../../scripture/config/config.ts";
import { count } from "../../scripture/phrases.ts";
import { canonical } from "../../scripture/schema.ts";
import { type Answer, type Call, type CliCommand, fromHere } from "../command.ts";
import { showProgress } from "../output.ts";

interface Options {
  readonly infer?: boolean;
  readonly dryRun?: boolean;
}

/** A vault that has no nw-kb.yaml yet cannot be found by it. A repository's root is never taken for one by chance. */
async function placeToInfer(option: string | undefined): Promise<Place> {
  const found = await findPlace(process.cwd(), option);
  if (found) return found;
  if (existsSync(".obsidian")) return placeOf(".");
  if (existsSync("vault")) return placeOf("vault");
  if (findRepo(process.cwd())?.root !== process.cwd()) return placeOf(".");
  throw new Failure("Name the folder that holds the notes: nw-kb schema --infer --vault DIR");
}

async function infer({ options: { vault, dryRun = false } }: Call<Options>): Promise<Answer> {
  const { openIndexedWorkspace } = await import("../../store/workspace.ts");
  const { inferenceLines, inferSchema } = await import("../../import/infer.ts");
  const place = await placeToInfer(vault);
  const inference = await inferSchema(await openIndexedWorkspace(place, showProgress), dryRun);
  const { text, changed, types, problems } = inference;
  const file = fromHere(place)(CONFIG_FILE);
  const faults = [...groupBy(problems, ({ rule }) => rule)].map(([rule, { length }]) => `${length} ${rule}`);
  const lines = [
    changed
      ? `${place.configured ? "Added to" : "Wrote"} ${file}: ${types.length > 0 ? count(types.length, "type") : "no note has a type of its own"}.`
      : `${file} describes every type already, and was left as it is.`,
    ...inferenceLines(inference),
    faults.length > 0 ? `Left for \`nw-kb check\` to list: ${faults.join(", ")}.` : "The notes pass it.",
  ];
  return {
    json: { path: CONFIG_FILE, written: changed && !dryRun, text, types, problems: problems.length },
    text: dryRun ? text : lines.join("\n"),
  };
}

async function print(call: Call<Options>, typed: readonly string[]): Promise<Answer> {
  const place = await call.place();
  const config = place.configured ? await loadConfig(place) : DEFAULT_CONFIG;
  const { schema, levels, digest } = config;
  const names = typed.map((name) => {
    const type = canonical(schema, name);
    if (type) return type;
    throw new Failure(`There is no type "${name}". Expected one of ${Object.keys(schema).join(", ")}.`);
  });
  const types = names.length > 0 ? Object.fromEntries(names.map((name) => [name, schema[name]])) : schema;
  const { schemaText } = await import("../../reports/schema.ts");
  return { json: { types, rules: levels, digest }, text: () => schemaText(config, names) };
}

export function define(command: CliCommand): void {
  command
    .description("list the types of note and their properties, or infer them from a vault's notes")
    .argument("[types...]", "print only these types")
    .option("--infer", "work out the types that the notes use, and add them to nw-kb.yaml")
    .option("--dry-run", "with --infer: print the file, and write nothing")
    .examples("nw-kb schema criterion", "nw-kb schema --infer --vault notes --dry-run")
    .answer((call: Call<Options>, typed: string[]) => {
      if (!call.options.infer) return print(call, typed);
      if (typed.length === 0) return infer(call);
      throw new Failure(`--infer takes no types. To name the folder: --vault ${typed.join(" ")}`);
    });
}
