/* global window, document, HTMLElement */
// Loads the built main.js as Obsidian does, over a vault that mirrors a folder on disk.
import * as obsidian from "obsidian-test-mocks/obsidian";
import { setup } from "obsidian-test-mocks/setup";
import { call, nodeModules } from "./node.js";
import { mountShell } from "./shell.js";

setup();
const load = async (name) => (await fetch(name)).json();
const { folder, env, manifest, code, stored } = await load("plugin");
const adapter = obsidian.FileSystemAdapter.create__(folder);
const app = obsidian.App.createConfigured__({ adapter });
const { vault, metadataCache } = app;

// The mocks' own reading of Markdown is wrong, so caches come with the files. As in the app, each comes a moment late.
const texts = new Map();
metadataCache.parseFileMetadata = () => undefined;
function index(path, text, cache) {
  if (!cache) return;
  metadataCache.cache__.set(path, cache);
  metadataCache.trigger("changed", vault.getFileByPath(path), text, cache);
}
Object.assign(adapter, {
  exists: async (path) => texts.has(path),
  read: async (path) => texts.get(path),
  writeSync__: (path, text) => texts.set(path, text),
  async write(path, text) {
    texts.set(path, text);
    call("fs.mkdirSync", `${folder}/${path}`.replace(/[^/]*$/, ""), { recursive: true });
    call("fs.writeFileSync", `${folder}/${path}`, text);
    setTimeout(sync, 20);
  },
});

/** Notices what changed on disk, as the app's watcher does. */
async function sync() {
  for (const { path, text, cache } of await load("changes")) {
    const file = vault.getFileByPath(path);
    if (text === undefined) {
      texts.delete(path);
      vault.deleteVaultAbstractFile__(path);
      if (file) vault.trigger("delete", file);
      continue;
    }
    texts.set(path, text);
    if (file) vault.trigger("modify", file);
    else vault.createSync__(path, text);
    index(path, text, cache);
  }
}

/** As in the app, a rename moves the cache, and fires no event of the cache. */
async function rename(from, to) {
  call("fs.renameSync", `${folder}/${from}`, `${folder}/${to}`);
  await load("changes");
  texts.set(to, texts.get(from));
  metadataCache.cache__.set(to, metadataCache.getCache(from));
  adapter.rename = async () => texts.delete(from);
  await vault.rename(vault.getFileByPath(from), to);
}

const migrations = new Set();
HTMLElement.prototype.onWindowMigrated = (listener) => {
  migrations.add(listener);
  return () => migrations.delete(listener);
};

/** Moves the main pane to a window of its own. */
function popOut() {
  const other = window.open("", "", "width=1100,height=700");
  other.document.head.append(document.querySelector("style").cloneNode(true));
  other.document.body.append(document.querySelector(".main"));
  for (const listener of migrations) listener(other);
}

await sync();
const modules = { obsidian, ...(env && nodeModules(env)) };
const module = { exports: {} };
new Function("module", "require", code)(module, (name) => {
  if (name in modules) return modules[name];
  throw new Error(`The host has no ${name}.`);
});
const plugin = new module.exports.default(app, manifest);
plugin.data__ = stored;
mountShell(app, plugin);
await plugin.onload();
plugin.loaded__ = true;
window.host = { app, plugin, sync, rename, popOut, started: performance.now() };
app.workspace.setLayoutReady__();
