import { z } from "zod";
import type { IndexedWorkspace } from "../store/workspace.ts";

/** The most characters in an answer, unless the call names a budget. */
export const BUDGET = 6000;

export interface Tool {
  readonly description: string;
  readonly input: z.ZodObject;
  readonly writes?: true;
  readonly run: (workspace: IndexedWorkspace, args: unknown) => Promise<string>;
}

/** The server has checked the arguments against `input` before a tool runs. */
export const tool = <Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (workspace: IndexedWorkspace, args: z.infer<z.ZodObject<Shape>>) => Promise<string>,
): Tool => ({ description, input: z.strictObject(shape), run: run as Tool["run"] });

export const writingTool: typeof tool = (...parts) => ({ ...tool(...parts), writes: true });
