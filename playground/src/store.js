// The browser's storage. Each piece of work has a key of its own, so tabs that work on different ones never
// meet. What the browser will not store is kept in memory, for as long as the page is open.
import {isModel, readWork, writeWork} from "./work.js";

/** @import {Work} from "./types.js" */
/** @typedef {{id: string, json: string, saved: number, work: Work | null}} Stored `work` is null if unreadable. */

const PREFIX = "ormsc.work.";
/** A browser stores some five million characters for a whole site. */
const LARGEST_STORED_DATA = 1_000_000;

/** @param {import("./types.js").TextFile} file */
export function isTooLargeToStore(file) {
  return !isModel(file.name) && file.text.length > LARGEST_STORED_DATA;
}

/**
 * Storage may be forbidden, as in a sandboxed frame, or full.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @param {string} name */
export function preference(name) {
  return withStorage((storage) => storage.getItem(`ormsc.${name}`));
}

/** @param {string} name @param {string} value */
export function prefer(name, value) {
  withStorage((storage) => storage.setItem(`ormsc.${name}`, value));
}

export class Store {
  /** @type {Map<string, string>} */
  unsaved = new Map();

  /** @param {string} id */
  json(id) {
    return this.unsaved.get(id) ?? withStorage((storage) => storage.getItem(PREFIX + id));
  }

  /** @param {string} id @returns {Stored | null} */
  load(id) {
    const json = this.json(id);
    if (json === null) return null;
    try {
      const data = JSON.parse(json);
      return {id, json, saved: Number(data.saved) || 0, work: readWork(data)};
    } catch {
      return {id, json, saved: 0, work: null};
    }
  }

  /** The latest first. */
  list() {
    const keys = withStorage(Object.keys)?.filter((key) => key.startsWith(PREFIX)) ?? [];
    const ids = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...this.unsaved.keys()]);
    return [...ids].flatMap((id) => this.load(id) ?? []).sort((a, b) => b.saved - a.saved);
  }

  /** Whether another tab has written to it since this one did. @param {Stored} mine */
  isOvertaken({id, json}) {
    if (this.unsaved.has(id)) return false;
    return (this.json(id) ?? json) !== json;
  }

  /**
   * @param {Work} work
   * @param {Stored | null} before what it replaces
   * @returns {Stored}
   */
  save(work, before) {
    const saved = Date.now();
    const files = work.files.filter((file) => !isTooLargeToStore(file));
    const json = writeWork(
      {...work, files: files.length ? files : [{name: "model.orms", text: ""}]},
      {saved},
    );
    let id = before?.id ?? newId();
    if (withStorage((storage) => (storage.setItem(PREFIX + id, json), true))) {
      this.unsaved.delete(id);
    } else {
      // The older version stays in storage, where another tab may change it. So this one parts from it.
      if (!this.unsaved.has(id)) id = newId();
      this.unsaved.set(id, json);
    }
    return {id, json, saved, work};
  }

  /** @param {string} id */
  remove(id) {
    this.unsaved.delete(id);
    withStorage((storage) => storage.removeItem(PREFIX + id));
  }
}

function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
