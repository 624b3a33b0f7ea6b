#!/usr/bin/env node
// The installed command. It loads the build's chunks itself: resolving and compiling them as Node does takes
// longer than most commands' work.
import { readdirSync, readFileSync } from "node:fs";
import { tryOr } from "../errors.ts";
import { compile } from "./bytecode.ts";

type Module = { exports: object };
type Body = (module: Module, require: (name: string) => unknown, folder: string) => void;

// Node applies source maps only to the files that it loads itself.
const isDebugging = Boolean(process.env.NW_KB_DEBUG);
if (isDebugging) process.setSourceMapsEnabled(true);

const folder = import.meta.dirname;
const modules = new Map<string, Module>();
const readAhead = new Map<string, Buffer>();

function load(name: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Node's own modules, when a chunk asks for them
  if (isDebugging || !name.startsWith("./")) return require(name);
  const known = modules.get(name);
  if (known) return known.exports;
  const module = { exports: {} };
  const body = compile(folder, name.slice(2), readAhead.get(name)).runInThisContext() as Body;
  body(module, load, folder);
  modules.set(name, module);
  return module.exports;
}

function readAllChunks(): void {
  for (const name of readdirSync(folder))
    if (name.endsWith(".cjs")) readAhead.set(`./${name}`, readFileSync(`${folder}/${name}`));
}

// A watch or a server must keep working when an upgrade replaces the chunks that it has not needed yet.
if (process.argv[2] !== "hook") setTimeout(() => tryOr(undefined, readAllChunks), 3000).unref();

// With nothing left to do, there is no need to wait while Node frees its memory.
process.once("beforeExit", () => process.exit());
load("./main.cjs");
