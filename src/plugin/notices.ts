import { Notice } from "obsidian";
import type { WriteResult } from "../operations/trial.ts";

/** Shows a write's warnings, which tell of a secret that was masked or a link that became text. */
export function showWarnings(written: WriteResult): WriteResult {
  for (const { path, rule, message } of written.problems)
    if (path === written.path && /^(secret$|link-|anchor-)/.test(rule)) new Notice(message);
  return written;
}
