// What the first answer does not need waits for it.

/** A first model may be endless. */
const LONGEST_WAIT_MS = 5000;

/** Call it when a run has ended without a frame to wait for. */
export let endOpening = () => {};

/** @type {Promise<void>} */
export const firstAnswerShown = new Promise((resolve) => {
  endOpening = () => void setTimeout(resolve);
  for (const event of ["load", "keydown"])
    document.addEventListener(event, endOpening, {capture: true, once: true});
  setTimeout(resolve, LONGEST_WAIT_MS);
});
