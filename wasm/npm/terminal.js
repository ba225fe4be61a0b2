// Standard input and the terminal, in the main thread. A read in the command's own thread could not be
// interrupted, and a console of Windows takes UTF-8 only through the streams of Node.js.
import {ERRNO} from "../instance.js";

/** Ends the read that is under way. */
let abandon = () => {};
let isStopped = false;

/** Every read now finds the end of input. */
export function stopReading() {
  isStopped = true;
  abandon();
}

/** @type {AsyncIterator<Buffer> | undefined} */
let pieces;

/** The next piece, or null at the end. @returns {Promise<Buffer | null> | null} */
export function readInput() {
  if (isStopped) return null;
  const next = (pieces ??= process.stdin[Symbol.asyncIterator]()).next();
  return new Promise((resolve) => {
    abandon = () => resolve(null);
    next.then(({value}) => resolve(value ?? null), abandon);
  });
}

/** @type {import("node:readline").Interface | undefined} */
let editor;
/** Lines that were typed or pasted ahead; null is the end of input. @type {(string | null)[]} */
const typed = [];
let onTyped = () => {};

/** @param {() => void} interrupt */
async function openEditor(interrupt) {
  const {createInterface} = await import("node:readline");
  const opened = createInterface({input: process.stdin, output: process.stdout, historySize: 1000});
  /** @param {string | null} line */
  const add = (line) => {
    typed.push(line);
    onTyped();
  };
  abandon = () => opened.close();
  return opened
    .on("line", add)
    .on("close", () => add(null))
    .on("SIGINT", interrupt)
    .on("SIGCONT", () => opened.prompt(true));
}

/**
 * A line from the terminal, or null at the end of input.
 * @param {string} prompt @param {() => void} interrupt for Ctrl-C, which is a plain key while a line is edited
 */
export async function editLine(prompt, interrupt) {
  if (isStopped || typed[0] === null) return null;
  editor ??= await openEditor(interrupt);
  if (typed.length) {
    process.stdout.write(`${prompt}${typed[0]}\n`);
  } else {
    editor.setPrompt(prompt);
    editor.prompt();
    await new Promise((resolve) => (onTyped = () => resolve(null)));
  }
  return typed[0] === null ? null : typed.shift();
}

/** Gives 0 or an errno. @param {number} file @param {Uint8Array} bytes */
export function writeTerminal(file, bytes) {
  const stream = file === 1 ? process.stdout : process.stderr;
  if (!stream.listenerCount("error")) stream.on("error", () => {}); // the callback hears of it
  return new Promise((resolve) => stream.write(bytes, (error) => resolve(error ? ERRNO.EIO : 0)));
}

export function terminalWidth() {
  return process.stdout.columns;
}
