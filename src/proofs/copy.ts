// The proving copy: a second checkout in which the extra runs happen, so that the working tree is never touched.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { errorCode } from "../errors.ts";
import { fields, git } from "../git/git.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { makeFolder, readIfPresent, writeAtomically } from "../system/disk.ts";
import { isAlive } from "../system/processes.ts";
import { isWithin } from "../workspace/vault-files.ts";
import { carryOver, environmentFor, findIgnored, listIgnored, SAFE_CACHES } from "./carry.ts";
import { type Snapshots, SUBMODULE } from "./snapshots.ts";

export interface ProvingCopy {
  readonly root: string;
  /** What git ignores in the working tree, and the copy lacks. */
  readonly leftOut: readonly string[];
  /** Makes the copy hold a tree. Ignored files stay, so that builds are incremental. */
  readonly checkOut: (tree: string) => Promise<void>;
  /** Deletes what earlier runs built, and tells whether there was anything. */
  readonly dropBuilds: () => Promise<boolean>;
  readonly environment: (env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv;
  readonly release: () => void;
}

/** The first copy that no other `verify` is using. Nearly always there is only one. */
function takeFreeSlot(folder: string): string {
  for (let number = 1; ; number++) {
    const [slot, holder] = [join(folder, String(number)), join(folder, String(number), "holder")];
    makeFolder(slot);
    if (existsSync(holder) && !isAlive(Number(readIfPresent(holder)) || process.pid))
      rmSync(holder, { force: true });
    try {
      writeFileSync(holder, String(process.pid), { flag: "wx" });
      return slot;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}

/** Gives the copy a repository of its own, so that a check which asks git works, and cannot change the real one. */
function makeRepository(root: string, repo: Repo, objects: string, head: string | undefined): void {
  const write = (name: string, text: string): void => writeAtomically(join(root, ".git", name), text);
  makeFolder(join(root, ".git", "refs"));
  write("HEAD", `${head ?? "ref: refs/heads/main"}\n`);
  write("objects/info/alternates", `${objects}\n${join(repo.commonDir, "objects")}\n`);
  if (head?.length === 64)
    write("config", "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n");
  const shallow = readIfPresent(join(repo.commonDir, "shallow"));
  if (shallow) write("shallow", shallow);
  // A verify that was killed may have left it.
  rmSync(join(root, ".git", "index.lock"), { force: true });
}

/** Fills the copy's submodules from those of the working tree, at the commits that a tree names. */
async function checkOutSubmodules(
  listing: string,
  real: string,
  copy: string,
  indexes: string,
): Promise<void> {
  for (const entry of fields(listing).filter((line) => line.startsWith(SUBMODULE))) {
    const [, commit = "", path = ""] = /^\d+ commit (\w+)\t(.*)/s.exec(entry) ?? [];
    const [from, to] = [join(real, path), join(copy, path)];
    const repo = findRepo(from);
    if (repo?.root !== from) continue;
    makeFolder(to);
    const index = `${indexes}-${encodeURIComponent(path)}`;
    const env = { GIT_DIR: repo.gitDir, GIT_WORK_TREE: to, GIT_INDEX_FILE: index };
    await git(to, ["read-tree", "--reset", "-u", "--no-recurse-submodules", commit], { env });
    await checkOutSubmodules(await git(from, ["ls-tree", "-rz", commit]), from, to, index);
  }
}

export async function openCopy(
  repo: Repo,
  folder: string,
  snapshots: Snapshots,
  { head, carry }: { readonly head?: string; readonly carry: readonly string[] },
): Promise<ProvingCopy> {
  const { carried, leftOut } = await findIgnored(repo.root, carry);
  const slot = takeFreeSlot(folder);
  // Some tools take a project's name from its folder.
  const root = join(slot, "tree", basename(repo.root));
  makeRepository(root, repo, snapshots.objects, head);
  const env = { GIT_DIR: repo.gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: join(root, ".git", "index") };
  const remove = (path: string): void => rmSync(join(root, path), { recursive: true, force: true });
  // What was carried last time may have changed since, or be carried no longer.
  const list = join(slot, "carried");
  fields(readIfPresent(list) ?? "").forEach(remove);
  writeAtomically(list, carried.map((path) => `${path}\0`).join(""));
  const kept = carried.map((path) => `--exclude=/${path.replace(/[*?[\\]/g, "\\$&")}`);
  return {
    root,
    leftOut,
    async checkOut(tree) {
      await snapshots.git(["read-tree", "--reset", "-u", tree], env);
      await snapshots.git(["clean", "-ffdq", ...kept], env);
      if (existsSync(join(root, ".gitmodules")))
        await checkOutSubmodules(
          await snapshots.git(["ls-tree", "-rz", tree]),
          repo.root,
          root,
          join(slot, "index"),
        );
      for (const path of carried) carryOver(path, repo.root, root);
    },
    async dropBuilds() {
      const built = (await listIgnored((args) => snapshots.git(args, env))).filter(
        (path) =>
          !SAFE_CACHES.test(path) && !carried.some((one) => isWithin(one, path) || isWithin(path, one)),
      );
      built.forEach(remove);
      return built.length > 0;
    },
    environment: (given) => environmentFor(given, repo.root, root, slot),
    release: () => rmSync(join(slot, "holder"), { force: true }),
  };
}
