// The settings of a run: the page's counterpart of the command's flags. The fields of each view, the engine's
// options, the words of its messages and the manual's buttons all come from this table.

/** @import {ViewName, Work} from "./types.js" */

/**
 * @typedef {object} Setting
 * @property {string} label
 * @property {"box" | "count" | "text" | "list"} type
 * @property {ViewName[]} views
 * @property {string} [flag] of the command
 * @property {string} [word] the OrmscWord by which messages name it
 * @property {string} [hint] what an empty field means
 * @property {string[]} [offers]
 * @property {boolean} [isChief] it is always in sight, and not under Options
 */

const PLAYERS = ["optimal", "random", "search:4", "mcts:1000"];

/**
 * Most keys are the engine's options. They are stored with the work, so they do not change.
 * @type {Record<string, Setting>}
 */
// prettier-ignore
export const SETTINGS = {
  explain: {label: "Show the working", type: "box", views: ["answer"], flag: "--explain", word: "explain", isChief: true},
  question: {label: "Ask", type: "text", views: ["answer"], flag: "-e", hint: "a question of your own", isChief: true},
  full: {label: "Leave nothing out", type: "box", views: ["answer", "graph"], flag: "--full", word: "full"},
  tableaux: {label: "Simplex tableaux", type: "box", views: ["answer"], flag: "--tableaux", word: "tableaux"},
  worksheet: {label: "Worksheet", type: "box", views: ["answer"], flag: "--worksheet"},
  verify: {label: "Verify", type: "box", views: ["answer"], flag: "--verify", word: "verify"},
  digits: {label: "Decimal places", type: "count", views: ["answer", "graph", "simulate"], flag: "--digits", word: "digits", hint: "exact"},
  method: {label: "Method", type: "list", views: ["answer"], flag: "--method", word: "method", hint: "auto"},
  start_policy: {label: "Starting policy", type: "text", views: ["answer"], flag: "--start", word: "start", hint: "none"},
  position: {label: "Position", type: "text", views: ["play", "graph", "simulate"], flag: "-e", word: "expression", hint: "start", isChief: true},
  optimal_only: {label: "Optimal moves only", type: "box", views: ["graph"], flag: "--optimal", word: "optimal", isChief: true},
  depth: {label: "Depth", type: "count", views: ["graph"], flag: "--depth", word: "depth", hint: "all", isChief: true},
  runs: {label: "Runs", type: "count", views: ["simulate"], flag: "--runs", hint: "1000", isChief: true},
  seed: {label: "Seed", type: "count", views: ["simulate"], flag: "--seed", word: "seed", hint: "0", isChief: true},
  policy: {label: "Policy", type: "text", views: ["simulate"], flag: "--policy", word: "policy", hint: "optimal", offers: ["optimal", "random"]},
  left: {label: "Left", type: "text", views: ["simulate"], flag: "--left", word: "left", hint: "optimal", offers: PLAYERS},
  right: {label: "Right", type: "text", views: ["simulate"], flag: "--right", word: "right", hint: "optimal", offers: PLAYERS},
  first: {label: "First", type: "list", views: ["simulate"], flag: "--first", word: "first", hint: "left", offers: ["right"]},
  most_steps: {label: "Most steps", type: "count", views: ["simulate"], flag: "--steps", word: "steps", hint: "auto"},
  patience: {label: "Seconds to think", type: "count", views: ["simulate"], flag: "--think", word: "patience", hint: "3"},
  time_limit: {label: "Time limit", type: "count", views: ["answer"], flag: "--time-limit", word: "time_limit", hint: "seconds"},
  memory_limit: {label: "Memory limit", type: "count", views: ["answer", "play", "graph", "simulate"], word: "memory_limit", hint: "MB"},
};

const WORDS = {
  ...Object.fromEntries(Object.values(SETTINGS).flatMap(({word, label}) => (word ? [[word, label]] : []))),
  define: "Parameters:",
  page: "Play",
  examples: "Examples",
  allow: "the files of this work",
};

/** What the engine's messages are to call the settings. @param {string} command */
export function wordsFor(command) {
  return command === "run" ? {...WORDS, expression: SETTINGS.question.label} : WORDS;
}

/** Whether a message's place is a field, and no file. @param {string} place */
export function isField(place) {
  return place.startsWith(WORDS.define) || Object.values(SETTINGS).some(({label}) => label === place);
}

/** @param {ViewName} view */
export function settingsOf(view) {
  return Object.entries(SETTINGS).filter(([, setting]) => setting.views.includes(view));
}

/** A tab that takes much of the device's memory is closed by the system. Only Chromium tells how much there is. */
export function defaultMemoryLimit() {
  const {deviceMemory, maxTouchPoints} = /** @type {any} */ (globalThis.navigator ?? {});
  const gigabytes = deviceMemory ?? (maxTouchPoints ? 2 : 4);
  return Math.min(gigabytes / 4, 1) * 2 ** 30;
}

/**
 * The engine's options. Throws a RangeError, with words for the user, at a field that holds no count.
 * @param {ViewName} view
 * @param {Work["settings"]} settings
 */
export function optionsOf(view, settings) {
  /** @type {Record<string, any>} */
  const given = {};
  for (const [name, {type, label}] of settingsOf(view)) {
    const text = settings[name]?.trim();
    if (!text) continue;
    const least = name === "digits" || name === "seed" ? 0 : 1;
    if (type === "count" && !(/^\d{1,9}$/.test(text) && Number(text) >= least))
      throw new RangeError(`\`${label}\` needs a whole number from ${least} to 999999999, not \`${text}\``);
    given[name] = type === "box" ? true : type === "count" ? Number(text) : text;
  }
  const {question, position, left, right, memory_limit: megabytes, ...options} = given;
  if (question ?? position) options.expressions = [question ?? position];
  if (left ?? right) options.players = [left ?? null, right ?? null];
  if ("digits" in options) options.rounds = true;
  options.memory_limit = megabytes ? megabytes * 2 ** 20 : defaultMemoryLimit();
  return options;
}
