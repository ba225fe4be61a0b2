// What the build put into the page.
import {byId} from "./dom.js";

/** @type {import("./types.js").Content} */
export const content = JSON.parse(byId("content").textContent);

/** @type {import("./types.js").Examples | null} */
const examples = JSON.parse(byId("examples").textContent || "null");
if (examples) {
  content.library.push(...examples.files);
  content.examples = examples.listed;
  Object.assign(content.samples, examples.samples);
}

/** @param {string} path such as "examples/games/pig.orms" */
export function libraryFile(path) {
  return content.library.find((file) => file.name === path);
}
