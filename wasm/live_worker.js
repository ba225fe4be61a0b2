// The worker of `ormsc page --live`; web/solver.js is its other end. The first message brings the module and the
// files. Each later one is a call, and is answered by its result or its error.
import {loadEngine, normalize} from "./engine.js";

/** @param {{module: WebAssembly.Module, files: Map<string, Uint8Array>}} start */
async function openSolver({module, files}) {
  /** @type {import("./engine.js").Output[]} */
  let outputs = [];
  const engine = await loadEngine(module);
  const byPath = new Map([...files].map(([path, bytes]) => [normalize(path), bytes]));
  const context = engine.open({
    words: {define: "its field", expression: "the position's field"},
    read: (path) => byPath.get(path),
    listen: (output) => void (output.role === "progress" || outputs.push(output)),
  });
  return (/** @type {import("./engine.js").Request & {name: string}} */ call) => {
    outputs = [];
    const status = context.call(call.name, call);
    const first = (/** @type {string} */ role) => outputs.find((output) => output.role === role);
    return status ? {error: first("error")?.value ?? "the solver stopped"} : {reply: first("result")?.text};
  };
}

/** @type {ReturnType<typeof openSolver> | undefined} */
let solver;

onmessage = async ({data}) => {
  if (!solver) return void (solver = openSolver(data));
  try {
    postMessage((await solver)(data));
  } catch (error) {
    postMessage({error: `the solver stopped working in this browser (${error})`});
  }
};
