/* global XMLHttpRequest */
// Node's modules as Obsidian's renderer has them, for a page: each call is made by the test's own server.

class Bytes extends Uint8Array {
  static concat(chunks) {
    return chunks[0] ?? new Bytes();
  }
  toString(encoding = "utf8", start = 0, end = this.length) {
    return new TextDecoder(encoding, { ignoreBOM: true }).decode(this.subarray(start, end));
  }
  indexOf(character, from) {
    return super.indexOf(character.charCodeAt(0), from);
  }
}

function revive(_, value) {
  if (value?.type === "Buffer") return new Bytes(value.data);
  if (!value?.kind) return value;
  return { ...value, isDirectory: () => value.kind === "folder", isFile: () => value.kind === "file" };
}

export function call(name, ...args) {
  const request = new XMLHttpRequest();
  request.open("POST", "call", false);
  request.send(JSON.stringify({ name, args }));
  const { value, error } = JSON.parse(request.responseText, revive);
  if (error) throw Object.assign(new Error(error.message), error);
  return value;
}

const answers = new Map();
function remembered(...asked) {
  const key = JSON.stringify(asked);
  if (!answers.has(key)) answers.set(key, call(...asked));
  return answers.get(key);
}

const remote = (name, ask, names) =>
  Object.fromEntries(names.split(" ").map((key) => [key, (...args) => ask(`${name}.${key}`, ...args)]));

function spawn(program, args, options) {
  const listeners = {};
  const stream = (name) => ({
    on(event, listener) {
      listeners[name + event] = listener;
      return this;
    },
  });
  async function end(input) {
    const body = JSON.stringify({ program, args, options, input });
    const response = await fetch("spawn", { method: "POST", body });
    const { code, stderr, error } = JSON.parse(decodeURIComponent(response.headers.get("outcome")));
    listeners.outdata(new Bytes(await response.arrayBuffer()));
    listeners.errdata(stderr);
    if (error) listeners.error(error);
    else listeners.close(code);
  }
  return { ...stream(""), stdout: stream("out"), stderr: stream("err"), stdin: { ...stream("in"), end } };
}

export function nodeModules(env) {
  Object.assign(globalThis, { Buffer: Bytes, process: { env, pid: 1, cwd: () => "/", kill: () => true } });
  const path = {
    ...remote("path", remembered, "join resolve relative dirname basename"),
    sep: "/",
    delimiter: ":",
  };
  const fs = remote("fs", call, "existsSync statSync lstatSync readFileSync readdirSync mkdirSync rmSync");
  return {
    "node:path": { ...path, posix: path },
    "node:fs": {
      ...fs,
      ...remote(
        "fs",
        call,
        "writeFileSync renameSync copyFileSync utimesSync openSync closeSync readlinkSync",
      ),
      constants: { O_RDONLY: 0, O_WRONLY: 1, O_NONBLOCK: 2048, S_IFMT: 0o170000, S_IFIFO: 0o10000 },
      realpathSync: { native: (file) => remembered("fs.realpathSync", file) },
    },
    "node:os": remote("os", remembered, "tmpdir"),
    "node:crypto": {
      createHash: (name) => ({
        update: (text) => ({ digest: (form) => remembered("crypto.hash", name, text, form) }),
      }),
    },
    "node:child_process": { spawn, ...remote("child_process", call, "execFileSync spawnSync") },
  };
}
