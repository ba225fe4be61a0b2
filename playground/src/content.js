// What the build put into the page.
import {byId} from "./dom.js";

/** @type {import("./types.js").Content} */
export const content = JSON.parse(byId("content").textContent);

/** @param {string} path such as "examples/games/pig.orms" */
export function libraryFile(path) {
  return content.library.find((file) => file.name === path);
}
