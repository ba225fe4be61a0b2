// A client of the language server, which is the one of `ormsc lsp`, in a worker of its own.
import {Job} from "./job.js";
import {firstAnswerShown} from "./opening.js";
import {defaultMemoryLimit} from "./settings.js";
import {isModel} from "./work.js";

/** @import {TextFile} from "./types.js" */

/** A server that takes longer over one message is started afresh. */
const PATIENCE_MS = 20_000;
const VARIABLE_SYMBOL = 13;

/** @param {TextFile} file */
function uriOf(file) {
  return `file:///${file.name.split("/").map(encodeURIComponent).join("/")}`;
}

/** A standard module has a scheme of its own. @param {string} uri */
export function pathOfUri(uri) {
  return (uri.startsWith("file:") ? "" : "stdlib/") + decodeURIComponent(uri.replace(/^[\w-]+:\/*/, ""));
}

export class LanguageClient {
  /** @type {Job | null} */
  #job = null;
  /** @type {Map<string, string>} the texts that the server has, by URI */
  #texts = new Map();
  /** @type {Map<string, any[]>} by the name of a file */
  #diagnostics = new Map();
  #count = 0;

  /** @param {import("./workspace.js").Workspace} workspace */
  constructor(workspace) {
    this.workspace = workspace;
  }

  /**
   * Gives the result of a request; null after any failure, which leaves the editor without help for a moment.
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  async #send(method, params, isRequest = false) {
    const job = /** @type {Job} */ (this.#job);
    const id = isRequest ? ++this.#count : undefined;
    const text = JSON.stringify({jsonrpc: "2.0", id, method, params});
    const watchdog = setTimeout(() => job.end(), PATIENCE_MS);
    let result = null;
    await job.call({name: "serve", text, options: {memory_limit: defaultMemoryLimit() / 2}}, (output) => {
      if (output.kind !== "message" || !output.json) return;
      const message = JSON.parse(output.json);
      if (message.method === "textDocument/publishDiagnostics")
        this.#diagnostics.set(pathOfUri(message.params.uri), message.params.diagnostics);
      else if (isRequest && message.id === id) result = message.result ?? null;
    });
    clearTimeout(watchdog);
    return result;
  }

  #start() {
    this.#job = new Job();
    this.#texts.clear();
    this.#diagnostics.clear();
    const textDocument = {
      hover: {contentFormat: ["markdown"]},
      publishDiagnostics: {relatedInformation: true},
    };
    this.#send("initialize", {processId: null, rootUri: null, capabilities: {textDocument}}, true);
    this.#send("initialized", {});
  }

  /**
   * Tells the server what has changed. `file` goes last, so that it is checked against the others as they are.
   * @param {TextFile} file
   */
  #synchronize(file) {
    if (!this.#job || this.#job.hasEnded) this.#start();
    const others = this.workspace.work.files.filter((other) => other !== file && isModel(other.name));
    const sent = [];
    for (const uri of this.#texts.keys()) {
      if ([...others, file].some((open) => uriOf(open) === uri)) continue;
      this.#texts.delete(uri);
      sent.push(this.#send("textDocument/didClose", {textDocument: {uri}}));
    }
    for (const open of [...others, file]) {
      const {text} = open;
      const uri = uriOf(open);
      const known = this.#texts.get(uri);
      if (known === text && !(open === file && sent.length)) continue;
      const textDocument = {uri, version: ++this.#count};
      this.#texts.set(uri, text);
      sent.push(
        known === undefined
          ? this.#send("textDocument/didOpen", {textDocument: {...textDocument, languageId: "orms", text}})
          : this.#send("textDocument/didChange", {textDocument, contentChanges: [{text}]}),
      );
    }
    if (sent.length) this.#synchronized = Promise.all(sent);
  }

  /** @type {Promise<unknown>} */
  #synchronized = Promise.resolve();

  /** @param {TextFile} file */
  async diagnostics(file) {
    await firstAnswerShown;
    this.#synchronize(file);
    await this.#synchronized;
    return this.#diagnostics.get(file.name) ?? [];
  }

  /** @param {string} method such as "hover" @param {TextFile} file @param {object} params */
  request(method, file, params = {}) {
    this.#synchronize(file);
    return this.#send(`textDocument/${method}`, {textDocument: {uri: uriOf(file)}, ...params}, true);
  }

  /**
   * The params that a file declares, each with its default as written, which is "" if it has none.
   * Null if the server has failed.
   * @param {TextFile} file
   * @returns {Promise<[string, string][] | null>}
   */
  async params(file) {
    /** @type {(symbols: any[]) => any[]} */
    const flattened = (symbols) => symbols.flatMap((symbol) => [symbol, ...flattened(symbol.children ?? [])]);
    const symbols = await this.request("documentSymbol", file);
    if (!symbols) return null;
    return flattened(symbols)
      .filter(({kind, detail}) => kind === VARIABLE_SYMBOL && detail?.startsWith("param "))
      .map(({name, detail}) => [name, /(?<![=<>!])=(?!=)\s*(.*)/s.exec(detail)?.[1] ?? ""]);
  }
}
