// include/ormsc.h for JavaScript, on the module that `make wasm` builds. It uses nothing of Node.js or a page.
//
//   const engine = await loadEngine(bytes);
//   const context = engine.open({listen: (output) => console.log(output.text)});
//   context.call("run", {path: "sum.orms", text: "print 1/2 + 1/3"});
//   context.close();
//
// Calls are synchronous, so a page makes them in a worker, and stops one by terminating that.
import {describeFailure, Ended, ERRNO, Instance, STATUS} from "./instance.js";

/**
 * @typedef {object} Output OrmscOutput, with null for what does not apply
 * @property {string} role "result", "warning", "error", "statistics" or "progress"
 * @property {string | null} kind
 * @property {string | null} value
 * @property {string | null} lower
 * @property {string | null} upper
 * @property {string | null} text
 * @property {string | null} json
 * @property {boolean} stands_apart
 * @property {{file: string, line: number, column: number, start: number, end: number} | null} place
 *
 * @typedef {object} Client
 * @property {(output: Output) => void} listen
 * @property {(path: string) => Uint8Array | null | undefined} [read] the path has no `.`, and no `..` that can go
 * @property {Record<string, string>} [words] by the names of OrmscWord, in lower case
 *
 * @typedef {Record<string, boolean | number | bigint | string | (string | null)[] | null | undefined>} Options
 *   the members of OrmscOptions
 * @typedef {{path?: string | null, text?: string | null, options?: Options}} Request
 */

const ROLES = ["result", "warning", "error", "statistics", "progress"];
/** @type {Record<string, string[]>} */
const ENUMS = {format: ["text", "latex", "csv", "html"], marks: ["text", "csv", "gradescope", "junit"]};

/** What each function takes after the context. @type {Record<string, ("path" | "text")[]>} */
const PARAMETERS = {
  ...Object.fromEntries(
    ["run", "check", "page", "graph", "simulate", "format"].map((name) => [name, ["path", "text"]]),
  ),
  serve: ["text"],
  page_more: ["text"],
  grade: ["path", "text"],
};

/** A worker has half a megabyte of stack in Chromium and Safari. */
const BROWSER_LIMITS = {heapBytes: 2 ** 31, stackBytes: 320 << 10};

/** @param {string} path */
export function normalize(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}

/**
 * @param {BufferSource | WebAssembly.Module} source
 * @param {Partial<typeof BROWSER_LIMITS>} [limits] the default `memory_limit` is 80% of `heapBytes`
 */
export async function loadEngine(source, limits = {}) {
  const engine = new Engine();
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  await engine.start(module, {...BROWSER_LIMITS, ...limits});
  return engine;
}

export class Engine {
  /** A call was cut short, and left the memory in disorder: load another engine. */
  isSpent = false;
  instance = new Instance();
  /** By their contexts' addresses. @type {Map<number, Client>} */
  clients = new Map();

  /** @param {WebAssembly.Module} module @param {typeof BROWSER_LIMITS} limits */
  async start(module, limits) {
    /** @param {Uint8Array} path */
    const nameOf = (path) => normalize(new TextDecoder().decode(path));
    /** @type {(context: number, path: Uint8Array) => Uint8Array | null | undefined} */
    const read = (context, path) => this.clients.get(context)?.read?.(nameOf(path));
    await this.instance.start(module, {
      ...limits,
      read: (context, path) => read(context, path) ?? ERRNO.ENOENT,
      resolve: (context, path) => (read(context, path) ? nameOf(path) : ERRNO.ENOENT),
      imports: {listen: this.#listen.bind(this)},
    });
    this.instance.exports._initialize();
  }

  /** @param {number} context @param {number} role @param {number[]} members as host_listen() has them */
  #listen(context, role, ...members) {
    const [standsApart, file, line, column, start, end] = members.splice(6);
    const [kind, value, lower, upper, text, json] = members.map((at) => (at ? this.instance.text(at) : null));
    const place = file ? {file: this.instance.text(file), line, column, start, end} : null;
    const output = {
      role: ROLES[role],
      kind,
      value,
      lower,
      upper,
      text,
      json,
      stands_apart: !!standsApart,
      place,
    };
    this.clients.get(context)?.listen(output);
  }

  /** @param {Client} client */
  open(client) {
    return new Context(this, client);
  }
}

export class Context {
  #engine;
  #client;
  #address;
  #ormsc;
  /** Paths and options, which a program that stays open goes on using. @type {Map<string, number>} */
  #kept = new Map();

  /** @param {Engine} engine @param {Client} client */
  constructor(engine, client) {
    this.#engine = engine;
    this.#client = client;
    const {exports} = this.#instance;
    this.#address = exports.new_context();
    for (const [name, text] of Object.entries(client.words ?? {}))
      if (!exports.set_word(this.#address, this.#keep(name), this.#keep(text)))
        throw new TypeError(`ormsc has no word "${name}"`);
    this.#ormsc = exports.open(this.#address);
    engine.clients.set(this.#address, client);
  }

  get #instance() {
    if (this.#engine.isSpent) throw new TypeError("this engine is spent: load another");
    return this.#engine.instance;
  }

  /** A text, or a list of addresses. @param {string | number[]} contents */
  #keep(contents) {
    const key = JSON.stringify(contents);
    const bytes = typeof contents === "string" ? contents : new Uint8Array(Uint32Array.from(contents).buffer);
    const address = this.#kept.get(key) ?? this.#instance.copy(bytes);
    this.#kept.set(key, address);
    return address;
  }

  /** @param {string} name @param {any} value */
  #setOption(name, value) {
    if (value == null) return;
    if (name === "players")
      return [0, 1].forEach((side) => void this.#setOption(`players[${side}]`, value[side]));
    const instance = this.#instance;
    const type = instance.exports.option_type(this.#keep(name));
    if (!type) throw new TypeError(`ormsc has no option "${name}"`);
    if (name in ENUMS && !ENUMS[name].includes(value)) throw new TypeError(`"${value}" is no ${name}`);
    const at = instance.exports.option_address(this.#address, this.#keep(name));
    switch (instance.text(type)) {
      case "bool":
        return instance.view(at).setUint8(0, value ? 1 : 0);
      case "uint32":
        return instance.setWord(at, ENUMS[name]?.indexOf(value) ?? value);
      case "uint64":
        return instance.view(at).setBigUint64(0, BigInt(value), true);
      case "double":
        return instance.view(at).setFloat64(0, value, true);
      case "text":
        return instance.setWord(at, this.#keep(value));
      case "texts":
        instance.setWord(at, this.#keep(value.map((/** @type {string} */ text) => this.#keep(text))));
        return instance.setWord(at + 4, value.length);
    }
  }

  /**
   * Calls ormsc_NAME, and gives its status. `serve` and `page_more` take their message as `text`;
   * `grade` takes the exercise as `path`, and the path of one answer as `text`.
   * @param {string} name
   * @param {Request} request
   * @returns {number}
   */
  call(name, {path, text, options = {}} = {}) {
    const instance = this.#instance;
    if (!Object.hasOwn(PARAMETERS, name)) throw new TypeError(`ormsc has no call "${name}"`);
    instance.exports.reset_options(this.#address);
    for (const [option, value] of Object.entries(options)) this.#setOption(option, value);
    try {
      /* A NUL would end the text unseen. Another control character is refused where it stands. */
      const given = {
        path: path == null ? 0 : this.#keep(path),
        text: text == null ? 0 : instance.copy(text.replaceAll("\0", "\x01")),
      };
      const work = name === "grade" ? this.#grade.bind(this) : instance.exports[`ormsc_${name}`];
      const status = work(this.#ormsc, ...PARAMETERS[name].map((parameter) => given[parameter]));
      instance.exports.free(given.text);
      return status;
    } catch (thrown) {
      this.#engine.isSpent = true;
      if (thrown instanceof Ended) return thrown.status;
      const {status, json, ...message} = describeFailure(thrown);
      const blank = {lower: null, upper: null, place: null, stands_apart: false};
      this.#client.listen({
        role: "error",
        kind: "error",
        ...message,
        json: options.json ? json : null,
        ...blank,
      });
      return status;
    }
  }

  /** The tests run one after another, each under the limits. @type {(...addresses: number[]) => number} */
  #grade(ormsc, exercise, answer) {
    const instance = this.#instance;
    const {exports} = instance;
    const count = instance.copy(new Uint8Array(4));
    const status = exports.ormsc_grade_begin(ormsc, exercise, count);
    const jobs = status === STATUS.done ? instance.word(count) : 0;
    if (jobs) exports.ormsc_grade_add(ormsc, answer, 0);
    for (let job = 0; job < jobs; job++) {
      const reply = exports.ormsc_grade_run(ormsc, job, count);
      exports.ormsc_grade_record(ormsc, job, 0, reply);
      exports.free(reply);
    }
    exports.free(count);
    return jobs ? exports.ormsc_grade_end(ormsc) : status;
  }

  close() {
    if (!this.#engine.clients.has(this.#address)) return;
    if (!this.#engine.isSpent) {
      const {exports} = this.#instance;
      exports.ormsc_close(this.#ormsc);
      for (const address of [this.#address, ...this.#kept.values()]) exports.free(address);
    }
    this.#engine.clients.delete(this.#address);
    this.#address = 0;
  }
}
