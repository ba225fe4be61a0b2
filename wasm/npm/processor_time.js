// The processor time of one thread, which the limit on a test counts. Where the system does not tell it, the clock serves.
import fs from "node:fs";

/** Reading the file takes far longer than reading the clock. */
const SECONDS_BETWEEN_READINGS = 0.005;

/** The file in which Linux counts this thread's time, by a name that other threads can use too. */
export function threadFile() {
  try {
    const file = `/proc/${fs.readlinkSync("/proc/thread-self")}/schedstat`;
    return secondsIn(file) ? file : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} file @returns {number} 0 once the thread has ended */
export function secondsIn(file) {
  try {
    return parseFloat(fs.readFileSync(file, "latin1")) / 1e9;
  } catch {
    return 0;
  }
}

/** @returns {() => number} this thread's seconds so far */
export function threadClock() {
  const {threadCpuUsage} = /** @type {{threadCpuUsage?: () => NodeJS.CpuUsage}} */ (process);
  if (threadCpuUsage)
    return () => {
      const {user, system} = threadCpuUsage.call(process);
      return (user + system) / 1e6;
    };
  const file = threadFile();
  let readAt = -Infinity;
  let seconds = 0;
  return () => {
    const now = performance.now() / 1000;
    if (!file) return now;
    if (now - readAt > SECONDS_BETWEEN_READINGS) [readAt, seconds] = [now, secondsIn(file)];
    return seconds;
  };
}
