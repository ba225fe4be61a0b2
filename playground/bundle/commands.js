// Turns a command of the manual into the settings that do the same in the playground.
import {SETTINGS} from "../src/settings.js";

/** @import {Sample, TextFile, ViewName} from "../src/types.js" */

/** @type {Record<string, ViewName>} */
const VIEWS = {
  run: "answer",
  play: "play",
  page: "play",
  graph: "graph",
  simulate: "simulate",
  grade: "marks",
};

/** @param {string} command */
function wordsOf(command) {
  const words = command.match(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}

/**
 * The operands, inputs and settings; null if there is a flag, a pipe or the like that the playground lacks.
 * @param {ViewName} view
 * @param {string[]} words
 */
export function readFlags(view, words) {
  /** @type {{paths: string[], inputs: Record<string, string>, settings: Record<string, string>}} */
  const {paths, inputs, settings} = {paths: [], inputs: {}, settings: {}};
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    const [name, setting] =
      Object.entries(SETTINGS).find(([, it]) => it.flag === word && it.views.includes(view)) ?? [];
    if (word === "-D") inputs[words[++i].split("=")[0]] = words[i].replace(/^[^=]*=/, "");
    else if (word === "-o" || word === ">") i++;
    else if (name && name in settings) return null;
    else if (name) settings[name] = setting?.type === "box" ? "on" : words[++i];
    else if (/^[\w/]+\.\w+$/.test(word)) paths.push(word);
    else return null;
  }
  return {paths, inputs, settings};
}

/**
 * The files, and after them those that they name, at any remove.
 * @param {TextFile[]} files
 * @param {Map<string, string>} saved the page's blocks that have a name
 */
export function withNeeds(files, saved) {
  const all = [...files];
  for (const file of all)
    for (const [name, text] of saved)
      if (file.text.includes(`"${name}"`) && !all.some((other) => other.name === name))
        all.push({name, text});
  return all;
}

/** What the reader would do in the playground, such as "Ask: value(Stamps)". @param {Sample} sample */
export function inPlaygroundWords({main, view, settings = {}}) {
  const fields = Object.entries(settings).map(([name, text]) => {
    const {label, type} = SETTINGS[name];
    return type === "box" ? label : `${label}: ${text}`;
  });
  return fields.join(", ") || `${view === "play" ? "Play" : "Run"} ${main}`;
}

/**
 * @param {string} command
 * @param {Map<string, string>} saved
 * @param {TextFile[]} library
 * @returns {Sample | null} null if the playground cannot do just that
 */
export function sampleOfCommand(command, saved, library) {
  const [, piped, rest] = /^(?:echo '([^']*)' \| )?(.*)$/.exec(command) ?? [];
  const [program, verb, ...words] = wordsOf(rest).map((word) =>
    piped && word === "-" ? "model.orms" : word,
  );
  const view = VIEWS[verb];
  const flags = program === "ormsc" && view ? readFlags(view, words) : null;
  if (!flags || flags.paths.length !== (view === "marks" ? 2 : 1)) return null;
  const files = [];
  for (const path of flags.paths) {
    const text = piped ? `${piped}\n` : (saved.get(path) ?? library.find(({name}) => name === path)?.text);
    if (text === undefined || (view === "marks" && !saved.has(path))) return null;
    files.unshift({name: path.replace(/.*\//, ""), text});
  }
  const {inputs, settings} = flags;
  if (view === "marks") Object.assign(settings, {answer: files[0].name, exercise: files[1].name});
  return {title: files[0].name, files: withNeeds(files, saved), main: files[0].name, view, inputs, settings};
}
