import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { git, gitValue, outsideHook, requireRecentGit } from "../../git/git.ts";
import { gateOnlyFolder, gitHooks, hasGate, managerRunsGate } from "../../workspace/gate-hooks.ts";
import { type GitPlace, inGit, type Place } from "../../workspace/place.ts";
import { CONFIG_FILE } from "../../scripture/config/config.ts";
import { brief } from "../../scripture/phrases.ts";
import { broken, type CheckResult, ok, TIMEOUT, TRIAL, warning } from "./check.ts";

const PROBE = "nw-kb-doctor-probe.md";
/** This note breaks several rules, since a project may have turned one of them off. */
const FAULTY =
  "---\ntype: chunk\n---\n[[nw-kb doctor finds no such note]]\n\n<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n";

/** Runs the hooks on a faulty note that is staged in a scratch index, so that the repository is not written to. */
async function runHooks({ repo, prefix }: GitPlace, hooks: readonly string[], isCommitted: boolean) {
  const scratch = mkdtempSync(join(tmpdir(), "nw-kb-doctor-"));
  const env = {
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: scratch,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repo.commonDir, "objects")),
  };
  try {
    const stage = async (path: string, input: string): Promise<void> => {
      const blob = (await git(repo.root, ["hash-object", "-w", "--stdin"], { env, input })).trim();
      await git(repo.root, ["update-index", "--add", "--cacheinfo", "100644", blob, prefix + path], { env });
    };
    if (isCommitted) await git(repo.root, ["-c", "core.splitIndex=false", "read-tree", "HEAD"], { env });
    else await stage(CONFIG_FILE, "");
    await stage(PROBE, FAULTY);
    return hooks.map((hook) => {
      const options = { cwd: repo.root, env: { ...outsideHook(), ...env, ...TRIAL }, timeout: TIMEOUT };
      const { status, stdout, stderr } = spawnSync("sh", ["-c", '"$0"', hook], {
        ...options,
        encoding: "utf8",
      });
      return { name: basename(hook), status, output: stdout + stderr };
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export async function checkGate(place: Place): Promise<CheckResult> {
  if (!inGit(place))
    return broken("This is no git repository, so nothing is gated.", "git init && nw-kb init");
  await requireRecentGit(place.repo.root);
  const hooks = await gitHooks(place.repo);
  const missing = hooks.filter(({ gated }) => !gated).map(({ file }) => relative(process.cwd(), file));
  if (missing.length > 0)
    return broken(`Commits here go unjudged: git finds no gate in ${missing.join(" and ")}.`);
  const committed = await gitValue(place.repo.root, [
    "rev-parse",
    "-q",
    "--verify",
    `HEAD:${place.prefix}${CONFIG_FILE}`,
  ]);
  const runs = await runHooks(
    place,
    // A hook manager would run the project's own hooks first, and may stash changes to do so.
    hooks.map(({ file }) =>
      managerRunsGate(place.repo, file) && !hasGate(file)
        ? join(gateOnlyFolder(place.repo), basename(file))
        : file,
    ),
    committed !== undefined,
  );
  const failed = runs.find(({ status, output }) =>
    committed ? status === 0 || !output.includes(PROBE) : status !== 0,
  );
  if (failed?.status === 0) {
    const mend = `See that nothing exits before nw-kb's lines in the hook, and that ${CONFIG_FILE} leaves link-broken an error.`;
    return broken(`${failed.name} let a broken note pass.`, mend);
  }
  if (failed) return broken(`${failed.name} could not judge a commit: ${brief(failed.output, 400)}`);
  return committed
    ? ok(`${runs.map(({ name }) => name).join(" and ")} each refused a broken note.`)
    : warning("The hooks run, but judge nothing until the vault is committed.", "Commit the vault.");
}
