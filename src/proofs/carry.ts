// What the proving copy needs that git ignores, brought in so that it leads to the copy's code and not the real tree's.
import {
  copyFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { fields, git } from "../git/git.ts";
import { globMatcher } from "../scripture/globs.ts";
import { makeFolder, namesIn, writeAtomically } from "../system/disk.ts";
import { isWithin } from "../workspace/vault-files.ts";

const DEPENDENCIES =
  /^(node_modules|vendor|\.bundle|\.yarn|\.pnp\..*|Pods|deps|\.tox|.*\.egg-info|_version\.py)$/;
/** Caches that a run rebuilds when their sources change. The copy does not need them, and an old one does no harm. */
export const SAFE_CACHES =
  /(^|\/)(target|__pycache__|\.(pytest|mypy|ruff)_cache|\.obsidian|\.DS_Store)(\/|$)|\.pyc$/;

/** What git ignores in a working tree. A folder that is ignored whole is one path. */
export async function listIgnored(runGit: (args: string[]) => Promise<string>): Promise<string[]> {
  const listing = await runGit([
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  return fields(listing).map((path) => path.replace(/\/$/, ""));
}

/** Paths that git ignores, from the root: those that the copy gets, and those that it does not. */
export interface Ignored {
  readonly carried: readonly string[];
  readonly leftOut: readonly string[];
}

export async function findIgnored(root: string, carry: readonly string[]): Promise<Ignored> {
  const ignored = await listIgnored((args) => git(root, args));
  const isListed = globMatcher(carry);
  const isDependency = (path: string): boolean =>
    DEPENDENCIES.test(basename(path)) || existsSync(join(root, path, "pyvenv.cfg"));
  const wanted = new Set([
    ...ignored.filter((path) => isDependency(path) || isListed(path)),
    // Git lists an ignored folder as a whole, so a path inside one is looked for on disk.
    ...carry.filter((path) => ignored.some((one) => isWithin(one, path)) && existsSync(join(root, path))),
  ]);
  const carried = [...wanted].filter(
    (path) =>
      !path.split("/").includes("..") &&
      ![...wanted].some((other) => other !== path && isWithin(other, path)),
  );
  const leftOut = ignored.filter(
    (path) => !SAFE_CACHES.test(path) && !carried.some((one) => isWithin(one, path)),
  );
  return { carried, leftOut };
}

/** The packages that are installed. A run that fails before an install and passes after it is not flaky. */
export function installedPackages(root: string): string[] {
  const { VIRTUAL_ENV = ".venv" } = process.env;
  const sites = [VIRTUAL_ENV, ".venv", "venv"].flatMap((venv) => {
    const lib = resolve(root, venv, "lib");
    return namesIn(lib).map((python) => join(lib, python, "site-packages"));
  });
  return [join(root, "node_modules"), join(root, "vendor"), ...sites]
    .filter((folder) => existsSync(folder) && statSync(folder).isDirectory())
    .flatMap(namesIn)
    .filter((name) => !/^\.|^__pycache__$/.test(name));
}

const inCopy = (path: string, root: string, copy: string): string =>
  isWithin(root, path) ? copy + path.slice(root.length) : path;

/** Links each package by itself, so that a workspace's link to one of its own packages can point into the copy. */
function linkPackages(folder: string, root: string, copy: string): void {
  makeFolder(inCopy(folder, root, copy));
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    // Tools write their caches here, and the copy's runs must not write into the real tree.
    if (/^\.(cache|vite|tmp|package-lock)/.test(entry.name)) continue;
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) linkPackages(path, root, copy);
    else {
      const target = entry.isSymbolicLink() ? inCopy(resolve(folder, readlinkSync(path)), root, copy) : path;
      symlinkSync(target, inCopy(path, root, copy));
    }
  }
}

/** Brings an ignored file or folder into the copy, unless it is there. */
export function carryOver(path: string, root: string, copy: string): void {
  const [from, to] = [join(root, path), join(copy, path)];
  if (lstatSync(to, { throwIfNoEntry: false }) || !existsSync(from)) return;
  makeFolder(dirname(to));
  if (statSync(from).isFile()) copyFileSync(from, to);
  else if (basename(path) === "node_modules") linkPackages(from, root, copy);
  else symlinkSync(from, to);
}

/** Python runs this at start-up, after an editable install has put the real tree on its path or in a finder. */
const PYTHON_REDIRECT = `import os, sys
real, copy = os.environ["NW_KB_REAL_TREE"], os.environ["NW_KB_COPY"]
def moved(path):
    inside = (path + os.sep).startswith(real + os.sep) and not path.startswith((sys.prefix + os.sep, sys.base_prefix + os.sep))
    return copy + path[len(real):] if inside else path
sys.path[:] = map(moved, sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        for package, path in getattr(module, "MAPPING", {}).items():
            module.MAPPING[package] = moved(path)
        for paths in getattr(module, "NAMESPACES", {}).values():
            paths[:] = map(moved, paths)
`;

/** The environment for a run in the copy, with each path into the real tree led to the copy where that has it. */
export function environmentFor(
  given: NodeJS.ProcessEnv,
  root: string,
  copy: string,
  folder: string,
): NodeJS.ProcessEnv {
  const moved = (path: string): string =>
    existsSync(inCopy(path, root, copy)) ? inCopy(path, root, copy) : path;
  const env = Object.fromEntries(
    Object.entries(given).map(([name, value = ""]) => [
      name,
      name === "NW_KB_VERIFYING" || !value.includes(root)
        ? value
        : value.split(delimiter).map(moved).join(delimiter),
    ]),
  );
  const python = join(folder, "python");
  writeAtomically(join(python, "sitecustomize.py"), PYTHON_REDIRECT);
  return {
    ...env,
    NW_KB_REAL_TREE: root,
    NW_KB_COPY: copy,
    PYTHONPATH: [python, env.PYTHONPATH].filter(Boolean).join(delimiter),
    // Bytecode is trusted by its source's size and second, and the copy's sources change faster than that.
    PYTHONDONTWRITEBYTECODE: "1",
    // Otherwise uv would install the copy into the real virtual environment.
    UV_NO_SYNC: "1",
    CARGO_TARGET_DIR: env.CARGO_TARGET_DIR && join(folder, "cargo"),
  };
}
