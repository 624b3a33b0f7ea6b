// The script through which git's hooks and agents' hooks find nw-kb. It runs on every tool call, so it starts no
// other process. Package and version managers move an install with each upgrade, so no one path is relied on.
import { HOMEBREW_FOLDERS } from "../git/git.ts";
import { isAbsolute, relative } from "node:path";
import type { Repo } from "../git/repo.ts";
import { readIfPresent } from "../system/disk.ts";
import { shipped } from "../system/package.ts";
import { shellQuote } from "../system/processes.ts";
import { launcherOf } from "../workspace/gate-hooks.ts";
import { leadsOut } from "../workspace/place.ts";
import { mainRootOf, worktreesOf } from "../workspace/worktrees.ts";

const PROGRAM = "dist/nw-kb.cjs";

const SEARCH = `# An upgrade moves Node too.
[ -x "$node" ] || node=$(PATH="$PATH:${HOMEBREW_FOLDERS.join(":")}"; command -v node)
# Extra certificates triple Node's start-up, and neither hook uses the network.
case $1 in hook | check) unset NODE_EXTRA_CA_CERTS ;; esac

# The project's own: that of this worktree, then the main one's. Another repository's is never run.
common=\${0%/*}/.. root=$PWD
while [ -n "$root" ] && [ ! -e "$root/.git" ]; do root=\${root%/*}; done
git=$root/.git
if [ -f "$git" ]; then
  read -r _ git <"$git"
  case $git in /*) ;; *) git=$root/$git ;; esac
fi
[ "$git" -ef "$common" ] || [ "$git/../.." -ef "$common" ] || root=
for folder in "$root" "$main"; do
  own=$folder/\${within}node_modules/nw-kb/${PROGRAM}
  [ -n "$node" ] && [ -n "$folder" ] && [ -f "$own" ] && exec "$node" "$own" "$@"
done

# An agent's PATH holds launchers as well. A link to one is told by the file that it leads to.
rest=$PATH:
while [ -n "$rest" ]; do
  folder=\${rest%%:*} rest=\${rest#*:}
  case $folder in */nw-kb-bin | */nw-kb-bin/ | [!/]* | "") continue ;; esac
  [ -f "$folder/nw-kb" ] && [ -x "$folder/nw-kb" ] && [ ! "$folder/nw-kb" -ef "$0" ] || continue
  command -v node >/dev/null || PATH=$PATH:\${node%/*}
  exec "$folder/nw-kb" "$@"
done

[ -n "$node" ] && [ -f "$program" ] && exec "$node" "$program" "$@"
echo "Node or nw-kb is not in this project, on PATH, or where init found it ($program). Install it and run: nw-kb init" >&2
exit 1
`;

export function launcherText(repo: Repo, program = shipped(PROGRAM)): string {
  const [main, old] = [mainRootOf(repo), readIfPresent(launcherOf(repo)) ?? ""];
  const kept = (name: string): string => new RegExp(`^${name}=(.*)$`, "m").exec(old)?.[1] ?? "''";
  // A worktree may lie inside another, so the nearest one counts.
  const [home] = [main, ...worktreesOf(repo).map(({ root }) => root)]
    .map((root) => ({ root, path: relative(root, program) }))
    .filter(({ path }) => !leadsOut(path) && !isAbsolute(path))
    .sort((a, b) => a.path.length - b.path.length);
  const within = home && /^(.*?)node_modules\//.exec(home.path)?.[1];
  return `#!/bin/sh
# Written by nw-kb init, so that hooks work with a bare PATH.
node=${shellQuote(process.execPath)}
main=${shellQuote(main)}
within=${within === undefined ? kept("within") : shellQuote(within)}
# The last resort. A linked worktree's install is never stored, since all worktrees share this file.
program=${home && home.root !== main ? kept("program") : shellQuote(program)}
${SEARCH}`;
}
