// The thread in which the command runs. It waits while the main thread does what needs events.
import fs from "node:fs";
import {isatty} from "node:tty";
import {parentPort, receiveMessageOnPort, workerData} from "node:worker_threads";

import {describeFailure, Ended, ERRNO} from "../instance.js";
import {orErrno} from "./files.js";
import {startCommand} from "./system.js";
import {FLAGS} from "./threads.js";

/** @type {{module: WebAssembly.Module, words: (string | Uint8Array)[], flags: Int32Array, port: import("node:worker_threads").MessagePort}} */
const {module, words, flags, port} = workerData;

function passOnInterrupt() {
  if (Atomics.exchange(flags, FLAGS.interrupted, 0)) instance.exports.interrupt();
}

/** @param {unknown[]} request one of the SERVICES of ormsc.js, and its arguments */
function ask(...request) {
  Atomics.store(flags, FLAGS.answered, 0);
  port.postMessage(request);
  // A notice can come late, from the answer before.
  while (!Atomics.load(flags, FLAGS.answered)) Atomics.wait(flags, FLAGS.answered, 0);
  const answer = receiveMessageOnPort(port)?.message;
  passOnInterrupt();
  return answer;
}

/** Gives 0 or an errno. @param {number} file @param {Uint8Array} bytes */
function write(file, bytes) {
  if (isatty(file)) return ask("writeTerminal", file, bytes);
  for (let done = 0; done < bytes.length;) {
    const error = orErrno(() => void (done += fs.writeSync(file, bytes, done)));
    if (error === ERRNO.EAGAIN) Atomics.wait(flags, FLAGS.interrupted, 0, 1);
    else if (error) return error;
  }
  return 0;
}

/** @param {unknown} thrown */
function report(thrown) {
  const {status, text, json} = describeFailure(thrown);
  write(2, Buffer.from(text));
  if (instance.exports.wants_json()) write(1, Buffer.from(json));
  return status;
}

const instance = await startCommand(module, {words, ask, write, onClock: passOnInterrupt});
let status;
try {
  instance.exports._initialize();
  status = instance.exports.__main_void();
} catch (thrown) {
  status = thrown instanceof Ended ? thrown.status : report(thrown);
}
parentPort?.postMessage(status);
