// A worker's script. The first message brings the engine, and each later one is a Call: see job.js.
import {loadEngine} from "../../wasm/engine.js";
import {layOutGraph} from "./layout_graph.js";
import {wordsFor} from "./settings.js";

/** @import {Call, Output, TextFile} from "./types.js" */

/** No reader wants more, and a flood of them would hold up the page. */
const MOST_MESSAGES = 100;
const LONGEST_MESSAGE = 20_000;

/** The dots keep a number that is cut from being taken for a whole one. @param {string} html @param {number} room */
function cutShort(html, room) {
  const kept = html.slice(0, room);
  const tag = kept.lastIndexOf("<");
  return `${tag > kept.lastIndexOf(">") ? kept.slice(0, tag) : kept} …`;
}

/** @param {Call} call @returns {(output: Output) => void} */
function listenerFor({draws, room = Infinity}) {
  let messages = 0;
  return (output) => {
    if (output.role === "warning" && ++messages > MOST_MESSAGES) return;
    if (output.role === "error" && ++messages > 2 * MOST_MESSAGES) return;
    if (output.role !== "result") output = {...output, text: output.text?.slice(0, LONGEST_MESSAGE)};
    else if (output.text) {
      if (room < 0) return;
      if (output.text.length > room)
        output = {role: "result", text: cutShort(output.text, room), isCut: true};
      room -= output.isCut ? Infinity : (output.text?.length ?? 0);
      if (draws) {
        postMessage({output: {role: "progress", text: "laying out the graph"}});
        output = {...output, drawing: layOutGraph(output.text ?? "")};
      }
    }
    postMessage({output});
  };
}

/** @param {{module: WebAssembly.Module, library: TextFile[]}} start @returns {Promise<(call: Call) => void>} */
async function open({module, library}) {
  const engine = await loadEngine(module);
  /** @type {TextFile[]} */
  let files = [];
  /** @type {(output: Output) => void} */
  let listen = () => {};
  /** @param {string} path */
  const read = (path) => {
    const file = [...files, ...library].find(({name}) => name === path.replace(/^\//, ""));
    return file ? new TextEncoder().encode(file.text) : null;
  };
  /** @type {ReturnType<typeof engine.open> | undefined} */
  let context;
  return (call) => {
    context ??= engine.open({
      words: wordsFor(call.name),
      listen: (output) => listen(/** @type {Output} */ (output)),
      read,
    });
    files = call.files ?? files;
    listen = listenerFor(call);
    const status = context.call(call.name, call);
    postMessage({status, isSpent: engine.isSpent});
  };
}

/** @type {ReturnType<typeof open> | null} */
let opened = null;

onmessage = async ({data}) => {
  try {
    if (opened) (await opened)(data);
    else await (opened = open(data));
  } catch (error) {
    postMessage({failure: String(error)});
  }
};
