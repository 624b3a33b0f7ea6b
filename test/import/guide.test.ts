import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KEYS } from "../../src/scripture/config/config-file.ts";
import { parseConfig } from "../../src/scripture/config/parse-config.ts";
import { ownVault } from "../support/own-vault.ts";
import { BIN, ended, folderAt, repository } from "../support/project.ts";

/** Types the commands under a heading of the guide, and gives what they printed. */
function follow(repo, heading) {
  const section = readFileSync("docs/adopt.md", "utf8")
    .split(/^## /m)
    .find((text) => text.startsWith(heading));
  const commands = [...section.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block).join("");
  folderAt(repo.home).write({ "bin/nw-kb": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(join(repo.home, "bin/nw-kb"), 0o755);
  const script = commands.replaceAll(" && ", "; ");
  return repo.run("sh", ["-ec", script], { env: { PATH: `${repo.home}/bin:${process.env.PATH}` } });
}

function expectGate(repo, vault) {
  expect(repo.git("status", "--short")).toBe("");
  repo.write({ [`${vault}/new.md`]: "[[nowhere]]\n" });
  expect(repo.tryCommit()).toMatchObject(ended(1, /link-broken/));
}

test("the guide takes a grown repository to a gated commit and a digest", () => {
  const repo = repository();
  const fixture = (shape) => join(import.meta.dirname, "fixtures", shape, "source");
  for (const shape of ["roadmap", "journal", "handoffs", "decisions"])
    cpSync(fixture(shape), repo.path("docs"), { recursive: true });
  cpSync(fixture("instructions"), repo.root, { recursive: true });
  repo.commit();
  expect(follow(repo, "From documents")).toMatchObject(
    ended(0, /nw-kb digest for[^]*Renew leases[^]*Expiry takes 5 ms/),
  );
  expectGate(repo, "vault");
});

test("and a vault with its own schema", () => {
  const repo = repository(ownVault(60));
  repo.run("mv", ["vault", "notes"]);
  repo.commit();
  expect(follow(repo, "A vault with")).toMatchObject(ended(0, /dec is decision[^]*It stays up/));
  expect(repo.has("vault")).toBe(false);
  expectGate(repo, "notes");
});

test("the reference names every key, and its examples are valid", () => {
  const page = readFileSync("docs/schema.md", "utf8");
  for (const key of [...KEYS.file, ...KEYS.digest, ...KEYS.type, ...KEYS.property])
    expect(page).toContain(`\`${key}\``);
  const examples = [...page.matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) => parseConfig(text, "example"));
  expect(examples[0].schema.risk.properties.threatens).toMatchObject({ to: ["arc"], required: true });
});
