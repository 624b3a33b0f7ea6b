import { existsSync, mkdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Client } from "../clients/client.ts";
import { Failure } from "../errors.ts";
import { hookManager, ignoreTemporaryFiles, installGitHooks } from "../gate/install.ts";
import { gitValue, requireRecentGit } from "../git/git.ts";
import { GATE_COMMAND, LEFTHOOK_RC } from "../workspace/gate-hooks.ts";
import { findPlace, inGit, type Place, placeOf, slashed } from "../workspace/place.ts";
import { findRepo } from "../git/repo.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { some } from "../scripture/phrases.ts";
import { installAgentFiles, planAgentFiles, rememberClients } from "./agent-files.ts";
import { listEarlierActs } from "./earlier-acts.ts";
import { isRegistered } from "./hook-managers.ts";
import { installObsidian } from "./obsidian.ts";
import { installVault } from "./vault-template.ts";

const shown = (file: string): string => relative(process.cwd(), file);

async function vaultFolder(option: string | undefined): Promise<string> {
  const here = process.cwd();
  const named = option ?? (process.env.NW_KB_VAULT || undefined);
  if (named) return resolve(named);
  return (await findPlace(here))?.vault ?? join(findRepo(here)?.root ?? here, "vault");
}

/** The place for the vault, made if need be. The gate and the hooks serve one vault in a repository. */
async function makePlace(vault: string): Promise<Place> {
  if (existsSync(vault) && placeOf(vault).configured) return placeOf(vault);
  const repo = findRepo(vault);
  // NW_KB_VAULT may name the folder that is yet to be made.
  const other = repo && !process.env.NW_KB_VAULT ? await findPlace(repo.root) : undefined;
  if (other?.configured) {
    const [from, to] = [shown(other.vault) || ".", shown(vault) || "."];
    throw new Failure(
      `This repository has its vault in ${from}, and the gate would not judge a second in ${to}.`,
    );
  }
  mkdirSync(vault, { recursive: true });
  return placeOf(vault);
}

/** What would keep the gate or the agents' files from working. */
async function obstacles(place: Place, files: readonly string[]): Promise<string[]> {
  if (!inGit(place))
    return [
      `${shown(place.vault) || "This folder"} is in no git repository, so there is no gate yet. Run: git init && nw-kb init`,
    ];
  const ignored = await gitValue(place.repo.root, [
    "check-ignore",
    "--",
    join(place.vault, CONFIG_FILE),
    ...files,
  ]);
  const manager = await hookManager(place.repo);
  const remarks: string[] = [];
  if (ignored)
    remarks.push(
      `git ignores ${some(ignored.split("\n").map(shown))}. What is not committed is missing in every other worktree and clone.`,
    );
  if (manager && !isRegistered(place.repo.root)) {
    const hasRc = manager === "lefthook" && existsSync(join(place.repo.root, LEFTHOOK_RC));
    remarks.push(
      `When ${manager} next installs its hooks, it takes the gate out, and init cannot edit its settings. ` +
        (hasRc
          ? `End its rc file with: . ./${LEFTHOOK_RC}`
          : `Have it run this last, in pre-commit and pre-merge-commit: ${GATE_COMMAND}`),
    );
  }
  const graph = join(place.vault, ".obsidian", "graph.json");
  if (await gitValue(place.repo.root, ["ls-files", "--", graph]))
    remarks.push(
      `Obsidian rewrites ${shown(graph)} whenever the graph is moved. To keep that out of git: git rm --cached ${shown(graph)}`,
    );
  return remarks;
}

function nextSteps([first]: readonly Client[]): string {
  const use = first?.name === "claude" ? "type /" : "ask for the skill ";
  return `Next:
  1. Commit these files. The gate judges every commit after that one.
  2. Start ${first?.title ?? "an agent"} here and ${use}nw-kb-bootstrap: it interviews you, and writes the charters and arcs.
     If the project already has plans or design documents, ${use}nw-kb-adopt instead.
  3. Open the vault's folder in Obsidian, and trust it, so that the Nightwatch plugin may run.
To prove the set-up: nw-kb doctor`;
}

/** A client skips hooks that it does not trust, and they are untrusted again once they change. */
async function trustSteps(clients: readonly Client[], written: readonly string[]): Promise<string[]> {
  const setups = await Promise.all(clients.map((client) => client.setup()));
  return setups.flatMap(({ hooksFile, trustStep }) =>
    trustStep && written.some((file) => slashed(file).endsWith(hooksFile)) ? trustStep : [],
  );
}

/** Sets a project up, or brings it up to date. `option` is the value of `--vault`. */
export async function init(option: string | undefined, named: readonly Client[] = []) {
  await requireRecentGit(process.cwd());
  const vault = await vaultFolder(option);
  const found = await makePlace(vault);
  const plan = await planAgentFiles(found, "add", named);
  rememberClients(found, plan);
  const ignoring = found.repo ? ignoreTemporaryFiles(found.repo) : [];
  const notes = await installVault(found);
  const place = placeOf(vault);
  const obsidian = await installObsidian(place);
  const parts = {
    Vault: [...notes, ...(await listEarlierActs(place))],
    Obsidian: obsidian.changed,
    Agents: installAgentFiles(place, plan),
    Gate: inGit(place) ? [...ignoring, ...(await installGitHooks(place))] : [],
  };

  const written = Object.values(parts).flat();
  const remarks = [
    ...plan.remarks,
    ...obsidian.remarks,
    ...(await trustSteps(plan.clients, parts.Agents)),
    ...(await obstacles(
      place,
      plan.edits.map(({ file }) => file),
    )),
  ];
  const lines = [
    ...Object.entries(parts)
      .filter(([, files]) => files.length > 0)
      .map(([part, files]) => `✓ ${part}: wrote ${some(files.map(shown), part === "Vault" ? 6 : 9)}`),
    ...(written.length > 0 ? [] : ["✓ All is set up already, so nothing was written."]),
    ...remarks.map((remark) => `! ${remark}`),
    ...(found.configured ? [] : ["", nextSteps(plan.clients)]),
  ];
  return {
    json: {
      vault: place.vault,
      written: written.map((file) => slashed(relative(place.vault, file))),
      remarks,
    },
    text: lines.join("\n"),
  };
}
