import child_process from "node:child_process";
import crypto from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import os from "node:os";
import path from "node:path";
import { text as textOf } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { isHidden, isMarkdown } from "../../src/notes/note.ts";
import { readFacts } from "../../src/notes/read.ts";
import { satteriParser } from "../../src/store/satteri.ts";

const built = (name) => fs.readFileSync(path.join(import.meta.dirname, "../../dist", name), "utf8");

const bundle = (name) =>
  buildSync({
    entryPoints: [path.join(import.meta.dirname, "obsidian", name)],
    bundle: true,
    format: "esm",
    write: false,
    logLevel: "error",
  }).outputFiles[0].text;
let script;

/** A cache in the app's shape. That the two readings agree is tested on recorded caches, not here. */
function cacheOf(name, text) {
  const { links, headings, blocks, tasks, tags } = readFacts(name, text, satteriParser);
  const at = (line, last = line) => ({ start: { line: line - 1, offset: line }, end: { line: last - 1 } });
  const cached = ({ link, line, embed, markdown }) => ({
    link,
    original: `${embed ? "!" : ""}${markdown ? `[](${link})` : `[[${link}]]`}`,
    position: at(line),
  });
  return {
    links: links.filter(({ property, embed }) => !property && !embed).map(cached),
    embeds: links.filter(({ property, embed }) => !property && embed).map(cached),
    headings: headings.map(({ line, ...heading }) => ({ ...heading, position: at(line) })),
    blocks: Object.fromEntries(Object.entries(blocks).map(([id, lines]) => [id, { position: at(...lines) }])),
    listItems: tasks.map(({ task, line }) => ({ task, position: at(line) })),
    tags: tags.map((tag) => ({ tag: `#${tag}` })),
  };
}

/** Gives the files that differ from when it was last called. One that is gone has no text. */
function watcher(folder) {
  let known = new Map();
  return () => {
    const names = fs.readdirSync(folder, { recursive: true }).filter((name) => !isHidden(name));
    const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
    const before = known;
    known = new Map(files.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
    return [...new Set([...before.keys(), ...files])]
      .map((name) => ({ path: name, text: known.get(name) }))
      .filter(({ path: name, text }) => text !== before.get(name))
      .map((file) => ({
        ...file,
        cache: file.text !== undefined && isMarkdown(file.path) && cacheOf(file.path, file.text),
      }));
  };
}

function call({ name, args }) {
  const [module, member] = name.split(".");
  const withKind = (_, value) =>
    value?.isDirectory ? { ...value, kind: value.isDirectory() ? "folder" : "file" } : value;
  try {
    return JSON.stringify(
      { value: { fs, path, os, crypto, child_process }[module][member](...args) },
      withKind,
    );
  } catch ({ message, code }) {
    return JSON.stringify({ error: { message, code } });
  }
}

const spawn = ({ program, args, options, input }, response) =>
  new Promise((done) => {
    const all = { ...options, encoding: "buffer", maxBuffer: Infinity };
    const child = child_process.execFile(program, args, all, (failure, stdout, stderr) => {
      const error = failure?.code === "ENOENT" ? { code: "ENOENT" } : undefined;
      const outcome = { code: failure?.code ?? 0, stderr: stderr.toString(), error };
      response.setHeader("outcome", encodeURIComponent(JSON.stringify(outcome)));
      done(stdout);
    });
    child.stdin.on("error", () => undefined).end(input);
  });

/**
 * Runs the built plugin in a page, on the vault in `folder`. With `env` it has Node's modules, and so git, as in
 * the desktop app; without, only Obsidian's API. Close what it returns after the page.
 */
export async function openObsidian(page, folder, { env, stored = null } = {}) {
  const manifest = JSON.parse(built("manifest.json"));
  const changes = watcher(folder);
  const routes = {
    "": () => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
      <style>${bundle("shell.css")}${built("styles.css")}</style><script type="module" src="page"></script>
      ${["ribbon", "main", "sidebar", "status-bar", "notices"].map((name) => `<div class="${name}"></div>`).join("")}`,
    page: () => (script ??= bundle("page.js")),
    plugin: () => JSON.stringify({ folder, env, manifest, stored, code: built("main.js") }),
    changes: () => JSON.stringify(changes()),
    call,
    spawn,
  };
  // The server reaches the disk, so only the page that is given its address may use it.
  const secret = `/${crypto.randomUUID()}/`;
  const server = createServer(async (request, response) => {
    const name = request.url.slice(secret.length);
    const body = await textOf(request).catch(() => undefined);
    if (!request.url.startsWith(secret) || body === undefined) return response.writeHead(404).end();
    response.setHeader("content-type", name === "page" ? "text/javascript" : "text/html; charset=utf-8");
    response.end(await routes[name](body && JSON.parse(body), response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}${secret}`,
    async start() {
      const crashed = new Promise((_, reject) => page.once("pageerror", reject));
      const loaded = page.locator(".status-bar > :not(:has-text('Reading'))");
      await Promise.race([crashed, page.goto(this.address).then(() => loaded.waitFor({ timeout: 110_000 }))]);
    },
    close: () => server.close().closeAllConnections(),
    sync: () => page.evaluate(() => window.host.sync()),
    command: (id) => page.evaluate((name) => window.host.plugin.commands__.get(name).callback(), id),
    openNote: (name) =>
      page.evaluate((file) => {
        const { workspace, vault } = window.host.app;
        return workspace.getLeaf(false).openFile(vault.getFileByPath(file));
      }, name),
  };
}
