// Reads and replaces the crew's ref on the remote. The document is the message of a commit with no files and no
// parents, so the ref keeps no past. Call these only under the exchange's lock.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { git, gitValue, OFFLINE, readBlobs } from "../../git/git.ts";
import { fetchLoneCommit, RemoteFailure, remoteTip, swapRef } from "../../git/network.ts";
import { namesIn, writeAtomically } from "../../system/disk.ts";
import { besideCrew, type RemotePlace } from "../crew-place.ts";
import { CREW_REF, type CrewDocument, EMPTY, readDocument } from "./document.ts";

const SUBJECT = "nw-kb crew state\n\n";
const MOST_FOLDERS = 20;

/** A thousand of these commits may pass in a day, so they are kept out of the repository's own objects. */
function ownObjects(place: RemotePlace): { GIT_OBJECT_DIRECTORY: string } {
  const folder = besideCrew(place, "remote", "objects");
  writeAtomically(join(folder, "info", "alternates"), `${join(place.repo.commonDir, "objects")}\n`);
  return { GIT_OBJECT_DIRECTORY: folder };
}

function dropOldObjects(place: RemotePlace): void {
  const [folder, packs] = [
    besideCrew(place, "remote", "objects"),
    besideCrew(place, "remote", "objects", "pack"),
  ];
  if (namesIn(folder).length + namesIn(packs).length > MOST_FOLDERS)
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

export interface RemoteState {
  /** Missing until a first machine has pushed. */
  readonly tip?: string;
  readonly document: CrewDocument;
}

export async function download(place: RemotePlace, deadline: number): Promise<RemoteState> {
  const { repo, remote } = place;
  dropOldObjects(place);
  const env = ownObjects(place);
  async function read(tip: string): Promise<string | undefined> {
    // A partial clone would go to the network for a missing object, and could ask for a password.
    const found = await readBlobs(repo.root, [tip], { env: { ...env, ...OFFLINE } }).catch(() => undefined);
    return found?.get(tip)?.toString();
  }
  while (Date.now() < deadline) {
    const tip = await remoteTip(repo.root, remote, CREW_REF);
    if (!tip) return { document: EMPTY };
    const commit =
      (await read(tip)) ?? (await fetchLoneCommit(repo.root, remote, CREW_REF, env).then(() => read(tip)));
    if (commit !== undefined)
      return { tip, document: readDocument(commit.slice(commit.indexOf(SUBJECT) + SUBJECT.length), remote) };
  }
  throw new RemoteFailure(`Other machines kept pushing to ${remote} first.`);
}

/** Fails unless the remote's ref still names `tip`. */
export async function upload(place: RemotePlace, { tip, document }: RemoteState): Promise<void> {
  const { root } = place.repo;
  const env = ownObjects(place);
  const [tree, name = "nw-kb", email = "nw-kb@localhost"] = await Promise.all([
    git(root, ["mktree"], { input: "", env }),
    // A host may take commits only from its known users.
    gitValue(root, ["config", "user.name"]),
    gitValue(root, ["config", "user.email"]),
  ]);
  const args = [
    "-c",
    `user.name=${name}`,
    "-c",
    `user.email=${email}`,
    "commit-tree",
    "--no-gpg-sign",
    tree.trim(),
  ];
  const commit = await git(root, args, { input: `${SUBJECT}${JSON.stringify(document)}\n`, env });
  await swapRef(root, place.remote, { ref: CREW_REF, from: tip, to: commit.trim() }, env);
}
