// The tests of `ormsc grade`, side by side in threads (job.js). One that overruns its processor time is terminated.
import {STATUS} from "../instance.js";
import {secondsIn} from "./processor_time.js";
import {startThread} from "./threads.js";

/** As in wasm/command/workers.c. */
const VANISHED = -1;
const INTERRUPTED = -2;
const TIMED_OUT = -3;
/** As in runtime/cli/workers.h. */
const CLOCK_ALLOWANCE = 10;
const GLANCE_MILLISECONDS = 100;

/**
 * @typedef {{memory: Uint8Array, stackPointer: number, jobs: number}} Snapshot the memory from that address on
 * @typedef {{snapshot: Snapshot, count: number, atOnce: number, seconds: number}} Request
 * @typedef {{job: number, status: number, reply?: Uint8Array}} Outcome
 */

export class Jobs {
  areStarted = false;
  #module;
  #nextJob = 0;
  /** @type {Outcome[]} */
  #outcomes = [];
  #onOutcome = () => {};

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /** @param {Request} request */
  start(request) {
    this.areStarted = true;
    for (let i = 0; i < Math.min(request.atOnce, request.count); i++) this.#work(request);
  }

  /** One thread after another takes jobs until none is left. @param {Request} request */
  async #work({snapshot, count, seconds}) {
    let thread;
    while (this.#nextJob < count) {
      const job = this.#nextJob++;
      thread ??= startThread("job.js", {module: this.#module, snapshot});
      const outcome = await runJob(thread, job, seconds);
      this.#add(outcome);
      if (outcome.status === STATUS.done) continue;
      thread.terminate(); // which also frees its memory
      thread = undefined;
    }
    thread?.terminate();
  }

  /** @param {Outcome} outcome */
  #add(outcome) {
    this.#outcomes.push(outcome);
    this.#onOutcome();
  }

  async next() {
    if (!this.#outcomes.length) await new Promise((resolve) => (this.#onOutcome = () => resolve(null)));
    return this.#outcomes.shift();
  }

  interrupt() {
    this.#nextJob = Infinity;
    this.#add({job: 0, status: INTERRUPTED});
  }
}

/**
 * The time counts from when the thread says that it has begun.
 * @param {import("node:worker_threads").Worker} thread @param {number} job @param {number} seconds
 * @returns {Promise<Outcome>}
 */
function runJob(thread, job, seconds) {
  return new Promise((resolve) => {
    /** @type {any} */
    let timer;
    /** @param {{status: number, reply?: Uint8Array}} outcome */
    const finish = (outcome) => {
      clearInterval(timer);
      resolve({job, ...outcome});
    };
    thread.removeAllListeners("message").removeAllListeners("error");
    thread.on("error", () => finish({status: VANISHED}));
    thread.on("message", (message) => {
      if ("status" in message) finish(message);
      else if (seconds > 0) timer = watchLimit(message.file, seconds, finish);
    });
    thread.postMessage(job);
  });
}

/**
 * A job notices its limit by itself, unless it is in one long step.
 * @param {string | undefined} file in which its thread's time is counted
 * @param {number} seconds @param {(outcome: {status: number}) => void} finish
 */
function watchLimit(file, seconds, finish) {
  const used = file ? secondsIn(file) : 0;
  const deadline = performance.now() + 1000 * CLOCK_ALLOWANCE * seconds;
  return setInterval(() => {
    if (file && secondsIn(file) - used > seconds) finish({status: TIMED_OUT});
    else if (performance.now() > deadline) finish({status: file ? VANISHED : TIMED_OUT});
  }, GLANCE_MILLISECONDS);
}
