// What the first answer does not need waits for it.

/** A first model may be slow, or have no report. */
const LONGEST_WAIT_MS = 1500;

export const firstReportShown = new Promise((resolve) => {
  document.addEventListener("load", () => setTimeout(resolve), {capture: true, once: true});
  setTimeout(resolve, LONGEST_WAIT_MS);
});
