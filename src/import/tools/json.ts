// Reading another tool's JSON, with a message that names what is wrong in it.
import * as z from "zod";
import { messageOf } from "../../errors.ts";
import type { ToolInput, ToolOutput } from "./tasks.ts";

/** A field of text that may be missing. */
export const text = z.nullish(z.string());

class BadData extends Error {}

/** `where` opens the message: "line 3". */
export function parsed<Value>(schema: z.ZodType<Value>, json: string, where: string): Value {
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch (error) {
    throw new BadData(`${where} is not JSON: ${messageOf(error)}`);
  }
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const path = result.error.issues[0]?.path.join(".");
  throw new BadData(
    `${where} is not as the tool writes it${path ? `: \`${path}\` is missing or wrong` : ""}`,
  );
}

/** Converts each JSON source of this name. One that cannot be read is reported, and none of it is imported. */
export function eachFile(
  input: ToolInput,
  name: RegExp,
  convert: (source: string, text: string, input: ToolInput) => ToolOutput,
): ToolOutput {
  const outputs = [...input.data].map(([source, text]): ToolOutput => {
    try {
      return name.test(source) ? convert(source, text, input) : { drafts: [] };
    } catch (error) {
      if (!(error instanceof BadData)) throw error;
      return { drafts: [], skipped: [{ source, reason: error.message, failed: true }] };
    }
  });
  return {
    drafts: outputs.flatMap(({ drafts }) => drafts),
    skipped: outputs.flatMap(({ skipped = [] }) => skipped),
  };
}
