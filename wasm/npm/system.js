// What the command's module imports: the calls that wasm/command/ declares, and the few of WASI that its C library makes.
import fs from "node:fs";
import os from "node:os";
import {isatty} from "node:tty";
import {fileURLToPath} from "node:url";

import {Ended, ERRNO, Instance} from "../instance.js";
import {describe, gather, local, orErrno, readFile, resolve} from "./files.js";
import {STACK_MEGABYTES} from "./threads.js";

/**
 * @typedef {object} Surroundings
 * @property {(string | Uint8Array)[]} words the command line
 * @property {(...request: unknown[]) => any} ask the main thread
 * @property {(file: number, bytes: Uint8Array) => number} write gives 0 or an errno
 * @property {() => void} [onClock]
 * @property {() => number} [clock] for a job, whose seconds are the processor's
 * @property {(bytes: Uint8Array) => void} [reply] for a job
 */

/** A module has 4 GB of addresses, and its stack takes some. */
const LARGEST_HEAP = 3.75 * 2 ** 30;

/** For `page --live` and `handout`. */
const COMPANIONS = {
  ORMSC_ENGINE: fileURLToPath(new URL("../engine.html", import.meta.url)),
  ORMSC_PLAYGROUND: fileURLToPath(new URL("../playground.html", import.meta.url)),
};

/** @param {WebAssembly.Module} module @param {Surroundings} surroundings */
export async function startCommand(module, surroundings) {
  const instance = new Instance();
  await instance.start(module, {
    heapBytes: Math.min(LARGEST_HEAP, os.totalmem(), process.constrainedMemory?.() || Infinity),
    stackBytes: STACK_MEGABYTES << 20,
    read: (_, path, limit) =>
      String(local(path)) === "-"
        ? gather(() => surroundings.ask("readInput"), limit)
        : readFile(path, limit),
    resolve: (_, path) => resolve(path),
    imports: {...systemImports(instance, surroundings), ...jobImports(instance, surroundings)},
    wasi: wasiImports(instance, surroundings),
  });
  return instance;
}

/** @param {string | Uint8Array} text */
function withNul(text) {
  return Buffer.concat([Buffer.from(text), Buffer.of(0)]);
}

/** @typedef {Record<string, (...numbers: number[]) => unknown>} Imports */

/** @param {Instance} instance @param {Surroundings} surroundings @returns {Imports} */
function systemImports(instance, {ask, onClock, clock}) {
  return {
    seconds() {
      onClock?.();
      return clock ? clock() : performance.now() / 1000;
    },
    isTerminal: (file) => isatty(file),
    cores: () => os.availableParallelism?.() ?? os.cpus().length,
    processId: () => process.pid,
    editLine(prompt) {
      const line = ask("editLine", instance.text(prompt));
      return line === null ? 0 : instance.copy(line);
    },
    writeFile(pathAt, bytesAt, length) {
      const name = instance.rawText(pathAt).slice();
      const path = local(name);
      const bytes = instance.bytes(bytesAt, length).slice();
      // A pipe or a device has no draft, and may block.
      const isSpecial = fs.existsSync(path) && !fs.statSync(path).isFile();
      return isSpecial ? (orErrno(() => fs.writeFileSync(path, bytes)) ?? 0) : ask("writeWhole", name, bytes);
    },
    describe(path, follows, kind, device, number) {
      const facts = describe(instance.rawText(path), !!follows);
      if (typeof facts === "number") return facts;
      instance.setWord(kind, facts.kind);
      instance.view(device).setBigUint64(0, facts.device, true);
      instance.view(number).setBigUint64(0, facts.number, true);
      return 0;
    },
    makeFolder: (path) => orErrno(() => void fs.mkdirSync(local(instance.rawText(path)))) ?? 0,
    list(folder, names, count) {
      const entries = orErrno(() => fs.readdirSync(local(instance.rawText(folder)), "buffer"));
      if (typeof entries === "number") return entries;
      instance.setWord(names, instance.copy(Buffer.concat(entries.map(withNul))));
      instance.setWord(count, entries.length);
      return 0;
    },
  };
}

/** @param {Instance} instance @param {Surroundings} surroundings @returns {Imports} */
function jobImports(instance, {ask, reply}) {
  return {
    startJobs(jobs, count, atOnce, seconds) {
      const stackPointer = instance.exports.__stack_pointer.value;
      const used = instance.bytes(stackPointer);
      const memory = new Uint8Array(new SharedArrayBuffer(used.length));
      memory.set(used);
      ask("startJobs", {snapshot: {memory, stackPointer, jobs}, count, atOnce: atOnce >>> 0, seconds});
    },
    awaitJob(job, bytes, length) {
      const outcome = ask("awaitJob");
      instance.setWord(job, outcome.job);
      if (outcome.reply) instance.setWord(bytes, instance.copy(outcome.reply));
      instance.setWord(length, outcome.reply?.length ?? 0);
      return outcome.status;
    },
    reply: (bytes, length) => reply?.(instance.bytes(bytes, length).slice()),
  };
}

/**
 * WASI's two calls for a list of texts: one for its size, and one to fetch it.
 * @param {Instance} instance @param {string} name @param {() => (string | Uint8Array)[]} texts @returns {Imports}
 */
function listImports(instance, name, texts) {
  return {
    [`${name}_sizes_get`](count, bytes) {
      instance.setWord(count, texts().length);
      instance.setWord(bytes, Buffer.concat(texts().map(withNul)).length);
      return 0;
    },
    [`${name}_get`](addresses, at) {
      for (const [i, text] of texts().entries()) {
        const bytes = withNul(text);
        instance.setWord(addresses + 4 * i, at);
        instance.bytes(at).set(bytes);
        at += bytes.length;
      }
      return 0;
    },
  };
}

/** @param {Instance} instance @param {Surroundings} surroundings @returns {Record<string, Function>} */
function wasiImports(instance, {words, ask, write}) {
  const environment = () => {
    const width = isatty(1) && !Number(process.env.COLUMNS) ? {COLUMNS: ask("terminalWidth")} : {};
    return Object.entries({...COMPANIONS, ...process.env, ...width}).map(
      ([name, value]) => `${name}=${value}`,
    );
  };
  /** @type {(vectors: number, count: number) => Uint8Array[]} */
  const blocks = (vectors, count) =>
    Array.from({length: count}, (_, i) =>
      instance.bytes(instance.word(vectors + 8 * i), instance.word(vectors + 8 * i + 4)),
    );
  let unread = new Uint8Array();
  return {
    ...listImports(instance, "args", () => ["ormsc", ...words]),
    ...listImports(instance, "environ", environment),
    /** @type {(clock: number, precision: bigint, time: number) => number} */
    clock_time_get(_clock, _precision, time) {
      instance.view(time).setBigUint64(0, BigInt(Date.now()) * 1000000n, true);
      return 0;
    },
    /** @type {(file: number, vectors: number, count: number, total: number) => number} */
    fd_read(file, vectors, count, total) {
      if (file !== 0) return ERRNO.EBADF;
      if (!unread.length) unread = ask("readInput") ?? unread;
      const before = unread.length;
      for (const block of blocks(vectors, count)) {
        block.set(unread.subarray(0, block.length));
        unread = unread.subarray(block.length);
      }
      instance.setWord(total, before - unread.length);
      return 0;
    },
    /** @type {(file: number, vectors: number, count: number, total: number) => number} */
    fd_write(file, vectors, count, total) {
      const bytes = Buffer.concat(blocks(vectors, count));
      instance.setWord(total, bytes.length);
      return write(file, bytes);
    },
    /** @param {number} status */
    proc_exit(status) {
      throw new Ended(status);
    },
  };
}
