// The engine runs in workers, so that nothing a model does can hold up the page. A job is one worker with one
// context. Ending it frees all its memory at once, which WebAssembly cannot do in any other way.
import {content} from "./content.js";
import {byId} from "./dom.js";
import {bytesOfBase64} from "./link.js";

/** @import {Call, Output} from "./types.js" */

export const STATUS = {done: 0, failed: 1, error: 2, limit: 3, fault: 70, stopped: 130};

async function compileEngine() {
  const packed = new Blob([bytesOfBase64(byId("engine").textContent)]);
  const bytes = await new Response(
    packed.stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
  return WebAssembly.compile(bytes);
}

const compiled = compileEngine();
const script = URL.createObjectURL(new Blob([content.worker], {type: "text/javascript"}));

export class Job {
  /** Whether it can take no more calls. */
  hasEnded = false;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {{listen: (output: Output) => void, resolve: (status: number) => void}[]} the first is under way */
  #calls = [];
  #started = this.#start().catch((error) => this.#fail(error.message));

  async #start() {
    const worker = (this.#worker = new Worker(script));
    worker.onerror = (event) => (event.preventDefault(), this.#fail(event.message));
    worker.onmessage = ({data}) => {
      if (data.output) return this.#calls[0]?.listen(data.output);
      if (data.failure) return this.#fail(data.failure);
      this.#calls.shift()?.resolve(data.status);
      if (data.isSpent) this.end();
    };
    worker.postMessage({module: await compiled, library: content.library});
  }

  /** @param {string | undefined} reason */
  #fail(reason) {
    const value = "the solver stopped working in this browser";
    const text = `error: ${value}\n  ${reason ?? "it could not start"}\n  help: your text is safe; run it again, or try another browser`;
    this.#failure = {role: "error", value, text};
    this.#calls[0]?.listen(this.#failure);
    this.end(STATUS.fault);
  }

  /** @type {Output | null} */
  #failure = null;

  /**
   * Gives the call's status. Calls are served in order.
   * @param {Call} call
   * @param {(output: Output) => void} listen
   * @returns {Promise<number>}
   */
  call(call, listen) {
    if (this.#failure) listen(this.#failure);
    if (this.hasEnded) return Promise.resolve(this.#failure ? STATUS.fault : STATUS.stopped);
    this.#started.then(() => this.#worker?.postMessage(call));
    return new Promise((resolve) => this.#calls.push({listen, resolve}));
  }

  end(status = STATUS.stopped) {
    this.hasEnded = true;
    this.#worker?.terminate();
    for (const call of this.#calls.splice(0)) call.resolve(status);
  }
}
