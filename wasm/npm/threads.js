// The threads in which the module runs.
import {Worker} from "node:worker_threads";

/** The words that the main thread shares with the command's. */
export const FLAGS = {answered: 0, interrupted: 1};

/** Windows sets a thread's whole stack aside at once; elsewhere only the part that is used takes memory. */
export const STACK_MEGABYTES = process.platform === "win32" ? 64 : 256;

/**
 * @param {string} script
 * @param {object} workerData
 * @param {import("node:worker_threads").MessagePort[]} [transferList]
 */
export function startThread(script, workerData, transferList = []) {
  const resourceLimits = {stackSizeMb: STACK_MEGABYTES * 1.5};
  // Without these two, Node.js would open the process's streams, and make a pipe that others share non-blocking.
  const streams = {stdout: true, stderr: true};
  return new Worker(new URL(script, import.meta.url), {workerData, transferList, resourceLimits, ...streams});
}
