// The machine's files, as ormsc asks for them. A failure is an errno of WASI.
import fs from "node:fs";

import {ERRNO} from "../instance.js";

/** @template T @param {() => T} work @returns {T | number} */
export function orErrno(work) {
  try {
    return work();
  } catch (error) {
    const {code} = /** @type {NodeJS.ErrnoException} */ (error);
    if (!code) throw error;
    return ERRNO[code] ?? ERRNO.EIO;
  }
}

/** ormsc takes "C:/data.csv" for a relative path, and puts a folder before it. @param {Uint8Array} bytes */
export function local(bytes) {
  const path = Buffer.from(bytes);
  return process.platform === "win32" ? String(path).replace(/^.*\/(?=[a-z]:[\\/]|\\\\)/i, "") : path;
}

/**
 * The pieces as one; they stop coming once they pass the limit.
 * @param {() => Uint8Array | null} next @param {number} limit
 */
export function gather(next, limit) {
  const pieces = [];
  for (let length = 0, piece; length <= limit && (piece = next())?.length; length += piece.length)
    pieces.push(piece);
  return Buffer.concat(pieces);
}

/** @param {Uint8Array} path @param {number} limit */
export function readFile(path, limit) {
  return orErrno(() => {
    const file = fs.openSync(local(path), "r");
    try {
      const facts = fs.fstatSync(file);
      if (facts.isDirectory()) return ERRNO.EISDIR;
      if (facts.isFile()) return facts.size > limit ? ERRNO.EFBIG : fs.readFileSync(file);
      const block = Buffer.alloc(1 << 16);
      return gather(() => Buffer.from(block.subarray(0, fs.readSync(file, block))), limit);
    } finally {
      fs.closeSync(file);
    }
  });
}

/** @param {Uint8Array} path */
export function resolve(path) {
  return orErrno(() => {
    const real = fs.realpathSync.native(local(path), "buffer");
    return process.platform === "win32" ? String(real).replaceAll("\\", "/") : real;
  });
}

/** @param {Uint8Array} path @param {boolean} follows a link */
export function describe(path, follows) {
  return orErrno(() => {
    const facts = follows
      ? fs.statSync(local(path), {bigint: true})
      : fs.lstatSync(local(path), {bigint: true});
    const kind = [facts.isFile(), facts.isDirectory(), facts.isSymbolicLink(), true].indexOf(true);
    return {kind, device: facts.dev, number: facts.ino};
  });
}

/**
 * Writes all of the bytes, or leaves an ordinary file as it was: a draft takes its place in one step.
 * @param {Uint8Array} name @param {Uint8Array} bytes
 */
export function writeWhole(name, bytes) {
  const path = local(name);
  return orErrno(() => {
    const old = fs.existsSync(path) ? fs.statSync(path) : null;
    if (old) fs.accessSync(path, fs.constants.W_OK);
    const target = old ? fs.realpathSync.native(path, "buffer") : Buffer.from(path); // a link stays a link
    const draft = Buffer.concat([target, Buffer.from(`.${process.pid}.part`)]);
    const file = fs.openSync(draft, "wx", old ? old.mode & 0o777 : 0o666);
    try {
      try {
        fs.writeFileSync(file, bytes);
      } finally {
        fs.closeSync(file);
      }
      fs.renameSync(draft, target);
    } finally {
      fs.rmSync(draft, {force: true});
    }
    return 0;
  });
}
