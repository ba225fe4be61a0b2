// One instance of a module that was built with wasm/host.c: its memory, its imports, and the ways it can end.
// The library (engine.js) and the command (npm/) both stand on it.

export const STATUS = {done: 0, error: 2, limit: 3, fault: 70, cancelled: 130};

/** WASI's numbers for the errors that ormsc has words for. @type {Record<string, number>} */
// prettier-ignore
export const ERRNO = {
  EACCES: 2, EAGAIN: 6, EBADF: 8, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINTR: 27, EINVAL: 28, EIO: 29, EISDIR: 31, ELOOP: 32,
  ENAMETOOLONG: 37, ENOENT: 44, ENOMEM: 48, ENOSPC: 51, ENOSYS: 52, ENOTDIR: 54, EPERM: 63, EPIPE: 64, EROFS: 69,
};

/** Unwinds the module's calls when it asks to end. */
export class Ended extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`ended with status ${status}`);
    this.status = status;
  }
}

class Fault extends Error {}
class NoMemory extends Error {}

/**
 * @typedef {object} Host
 * @property {number} heapBytes
 * @property {number} stackBytes how much of the engine's stack the module may take
 * @property {(context: number, path: Uint8Array, limit: number) => Uint8Array | number} read the bytes, or an errno
 * @property {(context: number, path: Uint8Array) => Uint8Array | string | number} resolve the canonical path, or an errno
 * @property {Record<string, Function>} [imports] further functions of the module "host"
 * @property {Record<string, Function>} [wasi] those of WASI that do anything
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", {ignoreBOM: true});

/** Addresses arrive as signed numbers, so each method that takes one makes it unsigned. */
export class Instance {
  /** @type {Record<string, any>} */
  exports = {};

  /** @param {WebAssembly.Module} module @param {Host} host */
  async start(module, host) {
    /** @type {Record<string, Record<string, Function>>} */
    const imports = {host: {...this.#hostImports(host), ...host.imports}, wasi_snapshot_preview1: {}};
    for (const {module: from, name} of WebAssembly.Module.imports(module))
      if (from !== "host") imports[from][name] = host.wasi?.[name] ?? (() => ERRNO.EBADF);
    this.exports = (await WebAssembly.instantiate(module, imports)).exports;
  }

  /** @param {Host} host */
  #hostImports(host) {
    return {
      /** @type {(context: number, path: number, limit: number, bytes: number, length: number) => number} */
      read: (context, path, limit, bytes, length) => {
        const contents = host.read(context, this.rawText(path), limit >>> 0);
        if (typeof contents === "number") return contents;
        if (contents.length > limit >>> 0) return ERRNO.EFBIG;
        this.setWord(bytes, this.copy(contents));
        this.setWord(length, contents.length);
        return 0;
      },
      /** @type {(context: number, path: number, resolved: number) => number} */
      resolve: (context, path, resolved) => {
        const canonical = host.resolve(context, this.rawText(path));
        if (typeof canonical === "number") return canonical;
        this.setWord(resolved, this.copy(canonical));
        return 0;
      },
      seconds: () => performance.now() / 1000,
      heapBytes: () => host.heapBytes,
      stackBytes: () => host.stackBytes,
      /** @type {(status: number) => never} */
      end: (status) => {
        throw new Ended(status);
      },
      /** @type {(claim: number, file: number, line: number) => never} */
      fault: (claim, file, line) => {
        throw new Fault(`a check failed at ${this.text(file)}:${line}: ${this.text(claim)}`);
      },
    };
  }

  /** It is valid until the memory grows. @param {number} address @param {number} [length] */
  bytes(address, length) {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }

  /** @param {number} address */
  view(address) {
    return new DataView(this.exports.memory.buffer, address >>> 0);
  }

  /** @param {number} address */
  word(address) {
    return this.view(address).getUint32(0, true);
  }

  /** @param {number} address @param {number} word */
  setWord(address, word) {
    this.view(address).setUint32(0, word, true);
  }

  /** The name of a file need not be UTF-8. @param {number} address */
  rawText(address) {
    const bytes = this.bytes(address);
    return bytes.subarray(0, bytes.indexOf(0));
  }

  /** @param {number} address */
  text(address) {
    return decoder.decode(this.rawText(address));
  }

  /** A block from malloc(), with a NUL after the contents. @param {Uint8Array | string} contents */
  copy(contents) {
    const bytes = typeof contents === "string" ? encoder.encode(contents) : contents;
    const address = this.exports.malloc(bytes.length + 1) >>> 0;
    if (!address) throw new NoMemory();
    const block = this.bytes(address, bytes.length + 1);
    block.set(bytes);
    block[bytes.length] = 0;
    return address;
  }
}

/** @param {unknown} thrown Firefox has an error of its own for it. */
function isStackOverflow(thrown) {
  return thrown instanceof Error && /call stack|too much recursion/i.test(thrown.message);
}

/**
 * What to tell a user when a call of the module has thrown, in the forms of ormsc's other errors.
 * @param {unknown} thrown
 */
export function describeFailure(thrown) {
  let status = STATUS.limit;
  let value = "there is no memory left";
  /** @type {string[]} */
  let context = [];
  let help = "try smaller parameters or files";
  if (isStackOverflow(thrown)) {
    value = "something here is nested too deeply for the stack that there is";
    help = "split a very long formula into several `let`s, and keep a long history in one flat list";
  } else if (!(thrown instanceof NoMemory)) {
    status = STATUS.fault;
    value = "this is a fault of ormsc";
    context = [
      "your model is not to blame",
      `in WebAssembly, ${thrown instanceof Fault ? thrown.message : thrown}`,
    ];
    help = "please report it to those who maintain ormsc, with this message, your command and your files";
  }
  const notes = [...context.map((text) => ({kind: "context", text})), {kind: "help", text: help}];
  return {
    status,
    value,
    text: [`error: ${value}`, ...context, `help: ${help}`].join("\n  ") + "\n",
    json: JSON.stringify({format: 1, kind: "error", error: value, notes}) + "\n",
  };
}
