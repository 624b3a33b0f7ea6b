/* global XMLHttpRequest */
// Node's modules as Obsidian's renderer has them, for a page: each call is made by the test's own server.

class Bytes extends Uint8Array {
  static concat(chunks) {
    return chunks[0] ?? new Bytes();
  }
  static from(text) {
    return new Bytes(new TextEncoder().encode(text));
  }
  static isBuffer(value) {
    return value instanceof Bytes;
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

class EventEmitter {
  listeners = [];
  on(event, listener) {
    this.listeners.push({ event, listener });
    return this;
  }
  off(_, listener) {
    this.listeners = this.listeners.filter((one) => one.listener !== listener);
    return this;
  }
  emit(event, value) {
    for (const one of this.listeners) if (one.event === event) one.listener(value);
  }
  destroy() {
    this.listeners = [];
  }
}

function spawn(program, args, options) {
  const [child, stdin, stdout, stderr] = [0, 1, 2, 3].map(() => new EventEmitter());
  let input;
  stdin.end = (text) => (input = text);
  queueMicrotask(async () => {
    const body = JSON.stringify({ program, args, options, input });
    const response = await fetch("spawn", { method: "POST", body });
    const outcome = JSON.parse(decodeURIComponent(response.headers.get("outcome")));
    stdout.emit("data", new Bytes(await response.arrayBuffer()));
    if (outcome.stderr) stderr.emit("data", Bytes.from(outcome.stderr));
    if (outcome.error) child.emit("error", outcome.error);
    else child.emit("close", outcome.code);
  });
  return Object.assign(child, { stdin, stdout, stderr });
}

export function nodeModules(env) {
  const hrtime = { bigint: () => BigInt(Math.round(performance.now() * 1e6)) };
  Object.assign(globalThis, {
    Buffer: Bytes,
    process: { env, hrtime, pid: 1, cwd: () => "/", kill: () => true },
  });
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
    "node:os": remote("os", remembered, "tmpdir hostname"),
    "node:events": { EventEmitter },
    "node:crypto": {
      randomUUID: () => crypto.randomUUID(),
      createHash: (name) => ({
        update: (text) => ({ digest: (form) => remembered("crypto.hash", name, text, form) }),
      }),
    },
    "node:child_process": { spawn, ...remote("child_process", call, "execFileSync spawnSync") },
  };
}
