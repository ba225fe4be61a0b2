// A field for each `param` of the file that runs, and of the files that it imports.
import {content} from "./content.js";
import {button, byId, html} from "./dom.js";
import {firstAnswerShown} from "./opening.js";
import {isModel} from "./work.js";

/** @import {TextFile} from "./types.js" */

/** @param {TextFile} file @param {TextFile[]} files Those that it imports, at any remove, after itself. */
export function withImports(file, files) {
  const found = new Set([file]);
  for (const {text} of found)
    for (const [, path] of text.matchAll(/^[ \t]*import\s+"(?:\.\/)?([^"\n]+)"/gm))
      for (const other of files) if (other.name === path) found.add(other);
  return [...found];
}

export class ParamFields {
  /** What the fields were made from. */
  #shown = "";
  #timer = 0;

  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {import("./language.js").LanguageClient} client
   * @param {() => void} run
   */
  constructor(workspace, client, run) {
    this.workspace = workspace;
    this.client = client;
    this.run = run;
    workspace.on(["open"], () => this.refresh());
    workspace.on(["change"], () => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.#update(), 400);
    });
  }

  /** Call it when the inputs were changed by other means than the fields. */
  refresh() {
    this.#show(new Map());
    firstAnswerShown.then(() => this.#update());
  }

  /** Gives the params, each with its defaults; several models may share a name. */
  async #update() {
    const {work} = this.workspace;
    const main = this.workspace.file(work.main);
    const files = main && isModel(main.name) ? withImports(main, [...work.files, ...content.library]) : [];
    /** @type {Map<string, Set<string>>} */
    const params = new Map();
    const found = await Promise.all(files.map((file) => this.client.params(file)));
    // If the server fails, no input may be dropped unseen.
    const given = Object.keys(work.inputs).map((name) => [name, ""]);
    for (const [name, value] of found.flatMap((list) => list ?? given))
      params.set(name, (params.get(name) ?? new Set()).add(value));
    if (work === this.workspace.work && work.main === main?.name) this.#show(params);
    return params;
  }

  /** @param {Map<string, Set<string>>} params */
  #show(params) {
    const hints = [...params].map(([name, values]) => [name, [...values].filter(Boolean).join(" or ")]);
    if (this.#shown === JSON.stringify(hints)) return;
    this.#shown = JSON.stringify(hints);
    const reset = () => {
      this.workspace.work.inputs = Object.create(null);
      for (const input of byId("params").querySelectorAll("input")) input.value = "";
      this.workspace.changedSetting();
      this.run();
    };
    byId("params").hidden = !hints.length;
    byId("params").replaceChildren(
      html("span", {class: "caption"}, "Parameters"),
      ...hints.map(([name, hint]) => this.#field(name, hint || "no default")),
      button("Reset", reset, {class: "quiet"}),
    );
  }

  /** @param {string} name @param {string} placeholder */
  #field(name, placeholder) {
    const value = this.workspace.work.inputs[name] ?? "";
    const input = html("input", {value, placeholder, spellcheck: "false", autocapitalize: "off"});
    const fit = () =>
      (input.style.width = `${Math.min(Math.max(placeholder.length, input.value.length, 2), 24) + 3}ch`);
    input.oninput = () => {
      this.workspace.work.inputs[name] = input.value;
      this.workspace.changedSetting();
      fit();
    };
    input.onkeydown = (event) =>
      void (event.key === "Enter" && !event.ctrlKey && !event.metaKey && this.run());
    fit();
    return html("label", {}, name, input);
  }

  /** As "n=10". An input whose param has gone is kept for its return, but not given to the engine. */
  async defines() {
    const given = Object.entries(this.workspace.work.inputs).filter(([, value]) => value.trim());
    const params = given.length ? await this.#update() : new Map();
    return given.filter(([name]) => params.has(name)).map(([name, value]) => `${name}=${value}`);
  }
}
