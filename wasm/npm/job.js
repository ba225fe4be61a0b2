// A thread for the jobs of jobs.js. Each starts from a fresh copy of the command's memory, as after fork().
import {parentPort, workerData} from "node:worker_threads";

import {describeFailure, Ended, STATUS} from "../instance.js";
import {threadClock, threadFile} from "./processor_time.js";
import {startCommand} from "./system.js";

const PAGE_BYTES = 1 << 16;
const parent = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
/** @type {{module: WebAssembly.Module, snapshot: import("./jobs.js").Snapshot}} */
const {module, snapshot} = workerData;
const clock = threadClock();

parent.on("message", async (job) => {
  /** @type {Uint8Array | undefined} */
  let reply;
  // A job has no input and no output but its reply.
  const instance = await startCommand(module, {
    words: [],
    ask: () => null,
    write: () => 0,
    clock,
    reply: (bytes) => (reply = bytes),
  });
  const {memory, __stack_pointer, run_job} = instance.exports;
  memory.grow((snapshot.stackPointer + snapshot.memory.length - memory.buffer.byteLength) / PAGE_BYTES);
  instance.bytes(snapshot.stackPointer).set(snapshot.memory);
  __stack_pointer.value = snapshot.stackPointer;
  parent.postMessage({file: threadFile()});
  try {
    run_job(snapshot.jobs, job);
    parent.postMessage({status: STATUS.done, reply});
  } catch (thrown) {
    parent.postMessage({status: (thrown instanceof Ended ? thrown : describeFailure(thrown)).status});
  }
});
