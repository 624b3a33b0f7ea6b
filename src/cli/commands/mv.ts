import type { Moved } from "../../operations/move.ts";
import { count } from "../../scripture/phrases.ts";
import { type CliCommand, fromHere, nameOrStdin, noteName, pathInVault } from "../command.ts";

function movedText({ from, path, mended }: Moved, show: (path: string) => string): string {
  if (from === path) return `${show(path)} has that name already.`;
  const did = `Moved ${show(from)} to ${show(path)}`;
  if (mended.length === 0) return `${did}. No link had to change.`;
  return [`${did}, and mended links in ${count(mended.length, "note")}:`, ...mended.map(show)].join("\n  ");
}

export function define(command: CliCommand): void {
  command
    .description("rename or move a note, a canvas or an attachment, and update every link to it")
    .argument("<id>", "what to move: an id or a path", nameOrStdin)
    .argument("<new>", "a new name, a path from the vault's root, or a folder with a slash at its end")
    .examples("nw-kb mv arc-login arc-sign-in", "nw-kb mv Rota team/", "nw-kb mv map.png images/network.png")
    .answer(async (call, id: string, typed: string) => {
      const { move } = await import("../../operations/move.ts");
      const workspace = await call.workspace();
      const { place } = workspace;
      const path = /^\.{0,2}\//.test(typed) ? pathInVault(place, typed) : undefined;
      const name = path === undefined ? typed : `./${path}${path && typed.endsWith("/") ? "/" : ""}`;
      const moved = await move(workspace, noteName(place, id), name);
      return { json: moved, text: movedText(moved, fromHere(place)) };
    });
}
