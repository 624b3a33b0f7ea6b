// Makes the files of the plugin's release in .cache/release, at the version that package.json has.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { PLUGIN_FILES } from "../src/setup/obsidian.ts";

const read = (file: string) => JSON.parse(readFileSync(file, "utf8")) as Record<string, string>;
const write = (file: string, value: object): void =>
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

const { version = "" } = read("package.json");
if (!/^\d+\.\d+\.\d+$/.test(version)) throw new Error(`Obsidian takes only a version x.y.z, not ${version}.`);
const manifest = read("manifest.json");
write("manifest.json", { ...manifest, version });
write("versions.json", { ...read("versions.json"), [version]: manifest.minAppVersion });

await import("./build.ts");
mkdirSync(".cache/release", { recursive: true });
for (const name of [...PLUGIN_FILES, "NOTICES.txt"]) copyFileSync(`dist/${name}`, `.cache/release/${name}`);
console.log(`Commit manifest.json and versions.json, tag that commit ${version} (no "v"), and attach the files of
.cache/release to the tag's GitHub release.`);
