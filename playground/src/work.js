// A piece of work as JSON, which is both what the browser stores and what a link holds.
// docs/playground.md describes the format. Whatever is read is checked, as anyone can make a link.

/** @import {Sample, TextFile, ViewName, Work} from "./types.js" */

export const WORK_VERSION = 1;
const MOST_FILES = 200;

/** @type {ViewName[]} */
const VIEWS = ["answer", "play", "graph", "simulate", "marks"];

export class NewerVersionError extends Error {}

/** @param {string} name */
export function isModel(name) {
  return /\.orms$/i.test(name);
}

/** @param {string} name */
export function stemOf(name) {
  return name.replace(/^.*\//, "").replace(/(?<=.)\.[^.]*$/, "");
}

/** @param {string} name Letters of any script will do, but nothing that a path or a quoted text would misread. */
export function isFileName(name) {
  return /^[^\p{Cc}\p{Cs}/\\"]{1,100}$/u.test(name) && !/^(\.+|-)$/.test(name);
}

/** "hanoi-2.orms", if "hanoi.orms" is taken. @param {string} name @param {TextFile[]} files */
export function freeName(name, files) {
  const stem = stemOf(name);
  let free = name;
  for (let n = 2; files.some((file) => file.name === free); n++)
    free = `${stem.slice(0, 80)}-${n}${name.slice(stem.length)}`;
  return free;
}

/** The editor's lines end in "\n" alone. @param {string} text */
export function plainLines(text) {
  return text.replace(/\r\n?/g, "\n");
}

/**
 * It has no prototype, since a param may be called `constructor`.
 * @param {unknown} given
 * @returns {Record<string, string>}
 */
function textsOf(given) {
  const pairs = Object.entries(given ?? {}).filter(([, value]) => typeof value === "string");
  return Object.assign(Object.create(null), Object.fromEntries(pairs));
}

/**
 * A copy, with defaults for what is missing.
 * @param {Sample} sample
 * @returns {Work}
 */
export function workOf({title, files, main, view, inputs, settings}) {
  const first = files.find((file) => file.name === main) ?? files.find((file) => isModel(file.name));
  return {
    title: title.slice(0, 100),
    files: files.map(({name, text}) => ({name, text: plainLines(text)})),
    main: (first ?? files[0]).name,
    view: VIEWS.find((name) => name === view) ?? "answer",
    inputs: textsOf(inputs),
    settings: textsOf(settings),
  };
}

/** @param {Work} work @param {object} more fields to go beside it */
export function writeWork(work, more = {}) {
  return JSON.stringify({version: WORK_VERSION, ...work, ...more});
}

/** Throws if it is not a piece of work. @param {any} data parsed JSON */
export function readWork(data) {
  if (data.version > WORK_VERSION) throw new NewerVersionError();
  /** @type {TextFile[]} */
  const files = data.files;
  const isWork =
    data.version === 1 &&
    typeof data.title === "string" &&
    files.length > 0 &&
    files.length <= MOST_FILES &&
    files.every(({name, text}) => typeof name === "string" && isFileName(name) && typeof text === "string") &&
    new Set(files.map((file) => file.name)).size === files.length;
  if (!isWork) throw new TypeError("this is not a piece of work");
  return workOf(data);
}

/** @param {TextFile[]} files */
export function hasRoomForFile(files) {
  return files.length < MOST_FILES;
}
