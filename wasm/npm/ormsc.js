#!/usr/bin/env node
// The `ormsc` command for Node.js. The command itself, built for WebAssembly, runs in a thread with a large stack
// (command.js). This main thread stays free for what needs events: signals, the terminal, standard input and jobs.
import fs from "node:fs";
import {MessageChannel} from "node:worker_threads";

import {STATUS} from "../instance.js";
import {writeWhole} from "./files.js";
import {Jobs} from "./jobs.js";
import {editLine, readInput, stopReading, terminalWidth, writeTerminal} from "./terminal.js";
import {FLAGS, startThread} from "./threads.js";

/** Some programs, such as `timeout` and `npx`, send a signal twice at once. */
const ECHO_MILLISECONDS = 200;
/** For work that does not notice Ctrl-C, even by its watchdog. */
const PATIENCE_MILLISECONDS = 5000;

const module = new WebAssembly.Module(fs.readFileSync(new URL("../command.wasm", import.meta.url)));
const flags = new Int32Array(new SharedArrayBuffer(8));
const {port1: port, port2} = new MessageChannel();
const jobs = new Jobs(module);

/** What the command can ask for. @type {Record<string, (...parts: any[]) => unknown>} */
const SERVICES = {
  readInput,
  writeTerminal,
  terminalWidth,
  writeWhole,
  editLine: (prompt) => editLine(prompt, interrupt),
  startJobs: (request) => jobs.start(request),
  awaitJob: () => jobs.next(),
};

port.on("message", async ([name, ...parts]) => {
  port.postMessage(await SERVICES[name](...parts));
  Atomics.store(flags, FLAGS.answered, 1);
  Atomics.notify(flags, FLAGS.answered);
});

/** process.exit() would wait for a thread that is blocked, as on a full pipe. @param {NodeJS.Signals} signal */
function dieOf(signal) {
  stopReading();
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

let interruptedAt = 0;

function interrupt() {
  const now = performance.now();
  if (interruptedAt) return void (now - interruptedAt > ECHO_MILLISECONDS && dieOf("SIGINT"));
  interruptedAt = now;
  Atomics.store(flags, FLAGS.interrupted, 1);
  stopReading();
  jobs.interrupt();
  setTimeout(dieOf, PATIENCE_MILLISECONDS, "SIGINT");
}

process.on("SIGINT", interrupt);
// With listeners, these wait until a file has been written whole.
process.on("SIGTERM", () => (jobs.areStarted ? interrupt() : dieOf("SIGTERM")));
if (process.platform !== "win32") process.on("SIGHUP", dieOf);

/** ormsc knows only `/` between folders. @param {string} word */
function withSlashes(word) {
  return process.platform === "win32" && word.includes("\\") && fs.existsSync(word)
    ? word.replaceAll("\\", "/")
    : word;
}

/** Node.js spoils a word that is not UTF-8, as a file's name from an old archive may be. Linux keeps the bytes. */
function commandLine() {
  const words = process.argv.slice(2);
  const kept = "/proc/self/cmdline";
  if (!words.some((word) => word.includes("\uFFFD")) || !fs.existsSync(kept)) return words.map(withSlashes);
  const all = fs.readFileSync(kept, "latin1").split("\0");
  return all.slice(-words.length - 1, -1).map((word) => Buffer.from(word, "latin1"));
}

const words = commandLine();
startThread("command.js", {module, words, flags, port: port2}, [port2])
  .on("message", (status) => process.exit(status))
  .on("error", (error) => {
    fs.writeSync(2, `error: ormsc could not run under Node.js ${process.version}: ${error}\n`);
    process.exit(STATUS.fault);
  });
