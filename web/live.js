// `ormsc page --live`: the reader changes the parameters, and a worker solves anew. wasm/live_worker.js is its script.

const SOLVING_SECONDS = 120;

/** @param {string} text As runtime/cli/live_page.c writes bytes. */
function bytesOfText(text) {
  const unescaped = text.replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return Uint8Array.from(unescaped, (character) => character.charCodeAt(0));
}

async function compileEngine() {
  const packed = Uint8Array.from(atob(byId("engine").textContent), (character) => character.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** One worker, for one setting of the parameters. To end it is the only way to free its memory. */
class Solver {
  /** @type {((answer: Answer) => void)[]} */
  #waiting = [];
  /** @type {Answer | undefined} To every call, once it has ended. */
  #lastWord;

  /** @param {string} script @param {WebAssembly.Module} module @param {Map<string, Uint8Array>} files */
  constructor(script, module, files) {
    this.worker = new Worker(script);
    this.worker.onmessage = ({data}) => this.#waiting.shift()?.(data);
    this.worker.onerror = () => this.end("the solver could not run in this browser");
    this.worker.postMessage({module, files});
  }

  /** @param {object} call See `call` in wasm/engine.js. @returns {Promise<Answer>} */
  async ask(call) {
    if (this.#lastWord) return this.#lastWord;
    this.worker.postMessage(call);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  end(error = "it was stopped") {
    this.worker.terminate();
    this.#lastWord = {error};
    for (const resolve of this.#waiting.splice(0)) resolve({error});
  }
}

class LivePage {
  /** @type {Record<string, string>} What the reader has typed, by the parameter's name; the start's is "". */
  #changed = {};
  /** @type {Solver | undefined} That of the puzzle that is shown. */
  #serving;
  /** @type {Solver | undefined} */
  #solving;
  #attempts = 0;
  #module = compileEngine();
  #script = URL.createObjectURL(new Blob([byId("worker").textContent], {type: "text/javascript"}));

  /** @param {PageData} data */
  constructor(data) {
    /** @type {Bundle} */
    this.bundle = JSON.parse(byId("bundle").textContent);
    this.identity = byId("bundle").textContent;
    this.digits = data.digits;
    this.files = new Map(
      Object.entries(this.bundle.files).map(([path, text]) => [decodeURIComponent(path), bytesOfText(text)]),
    );
    this.path = decodeURIComponent(this.bundle.path);
    this.saved = new Saved(this.identity);
    this.#changed = this.saved.read() ?? {};
    this.fields = new Map(
      [...Object.keys(data.parameters ?? {}), ""].map((name) => [name, this.#field(name)]),
    );
    this.#fill(data);
    showHeading(data);
    byId("licences").textContent = byId("notices").content.textContent.trim();
    byId("parameters").hidden = byId("licences-box").hidden = false;
    byId("parameters").onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), this.#solve());
    byId("stop").onclick = () => this.#solving?.end();
    byId("reset").onclick = () => ((this.#changed = {}), this.#solve());
    this.#solve();
  }

  /** @param {string} name */
  #field(name) {
    const input = html("input", {
      type: "text",
      name: name || "the-position",
      spellcheck: "false",
      autocapitalize: "off",
    });
    input.oninput = () => {
      if (input.value.trim()) this.#changed[name] = input.value;
      else delete this.#changed[name];
    };
    byId("fields").append(html("label", {}, name || "The position", input));
    return input;
  }

  /**
   * A field that the reader has left alone follows the others.
   * @param {PageData} data
   */
  #fill({parameters, start}) {
    for (const [name, input] of this.fields) {
      input.value = this.#changed[name] ?? (name ? parameters?.[name] : start) ?? "";
      input.size = Math.min(Math.max(input.value.length + 1, 4), 40);
    }
  }

  /** As members of OrmscOptions. */
  #options() {
    const {"": start, ...parameters} = this.#changed;
    const given = this.bundle.defines.map(decodeURIComponent);
    return {
      live: true,
      time_limit: SOLVING_SECONDS,
      rounds: this.digits !== undefined,
      digits: this.digits,
      defines: [
        ...given.filter((define) => !Object.hasOwn(parameters, define.split("=")[0].trim())),
        ...Object.entries(parameters).map(([name, value]) => `${name}=${value}`),
      ],
      expressions: start ? [start] : this.bundle.expressions.map(decodeURIComponent),
    };
  }

  /** @param {string} words @param {boolean} isBusy */
  #report(words, isBusy) {
    Object.assign(byId("solving"), {textContent: words, className: words && !isBusy ? "warning" : "note"});
    byId("stop").hidden = !isBusy;
  }

  /** The puzzle that is shown stays until the new one is solved. */
  async #solve() {
    const attempt = ++this.#attempts,
      changed = {...this.#changed},
      options = this.#options();
    this.#solving?.end();
    this.#report("Solving…", true);
    const module = await this.#module.catch(() => undefined);
    if (!module) return this.#report("This browser cannot run the solver, which needs WebAssembly.", false);
    if (attempt !== this.#attempts) return;
    const solver = (this.#solving = new Solver(this.#script, module, this.files));
    const {reply, error} = await solver.ask({name: "page", path: this.path, options});
    if (attempt !== this.#attempts) return;
    this.#solving = undefined;
    this.#report(reply ? "" : sentences([`That could not be solved: ${error}`]), false);
    if (!reply) return solver.end();
    this.#serving?.end();
    this.#serving = solver;
    this.saved.write(changed);
    /** @type {PageData} */
    const data = JSON.parse(/id="data"[^>]*>([^<]*)/.exec(reply)?.[1] ?? "");
    this.#fill(data);
    showHeading({...data, source: new TextDecoder().decode(this.files.get(this.path))});
    showPuzzle(data, new Saved(this.identity + JSON.stringify(changed)), (text) =>
      solver.ask({name: "page_more", text, options}),
    );
  }
}
