import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

const folders = new Set<string>();

const libraryOf = (path: string): string[] =>
  /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.slice(0, 1) ?? [];

/** Notes each library that goes into a bundle. */
export const noteLibraries: Plugin = {
  name: "note-libraries",
  setup(build) {
    build.onLoad({ filter: /node_modules/ }, ({ path }) => {
      for (const folder of libraryOf(path)) folders.add(folder);
      return undefined;
    });
  },
};

function noticeOf(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8");
  const {
    name = "",
    version = "",
    license = "",
  } = JSON.parse(read("package.json")) as Record<string, string>;
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`# ${name} ${version} (${license})`, ...texts.map((file) => read(file).trim())].join("\n\n");
}

const noticesOf = (libraries: ReadonlySet<string>): string =>
  `${[...libraries].map(noticeOf).sort().join("\n\n\n")}\n`;

/** The licences of the bundled libraries, which must travel with their code. */
export const writeNotices = (): void => writeFileSync("dist/NOTICES.txt", noticesOf(folders));

/** The same as a comment, for a bundle that travels alone. `inputs` are its source files. */
export const noticesComment = (inputs: readonly string[]): string =>
  `/*! This file holds these libraries.\n\n${noticesOf(new Set(inputs.flatMap(libraryOf))).replaceAll("*/", "* /")}*/\n`;
