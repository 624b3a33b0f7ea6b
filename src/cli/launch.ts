#!/usr/bin/env node
// The installed command. It loads the build's chunks itself: resolving and compiling them as Node does takes
// longer than most commands' work.
import { join } from "node:path";
import { compile } from "./bytecode.ts";

type Module = { exports: object };
type Body = (module: Module, require: (name: string) => unknown, folder: string) => void;

// Node applies source maps only to the files that it loads itself.
const isDebugging = Boolean(process.env.NW_KB_DEBUG);
if (isDebugging) process.setSourceMapsEnabled(true);

const modules = new Map<string, Module>();

function load(name: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Node's own modules, when a chunk asks for them
  if (isDebugging || !name.startsWith("./")) return require(name);
  const known = modules.get(name);
  if (known) return known.exports;
  const module = { exports: {} };
  const body = compile(join(import.meta.dirname, name)).runInThisContext() as Body;
  body(module, load, import.meta.dirname);
  modules.set(name, module);
  return module.exports;
}

// With nothing left to do, there is no need to wait while Node frees its memory.
process.once("beforeExit", () => process.exit());
load("./main.cjs");
