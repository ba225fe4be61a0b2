// What the tabs of results have in common: settings, a job that can be stopped, messages and a status.
import {content} from "./content.js";
import {button, download, html} from "./dom.js";
import {Job, STATUS} from "./job.js";
import {messageCard} from "./messages.js";
import {optionsOf, settingsOf} from "./settings.js";
import {menu, notify} from "./widgets.js";
import {stemOf} from "./work.js";

/** @import {Call, Output, ViewName} from "./types.js" */

/**
 * @typedef {object} Surroundings
 * @property {import("./workspace.js").Workspace} workspace
 * @property {() => Promise<string[]>} defines
 * @property {import("./messages.js").GoTo} goTo
 * @property {() => void} statusChanged
 */

/** @type {Record<number, string>} */
const ENDINGS = {
  [STATUS.done]: "Done",
  [STATUS.failed]: "A check failed",
  [STATUS.error]: "There is a mistake",
  [STATUS.limit]: "A limit was reached",
  [STATUS.fault]: "ormsc itself failed",
  [STATUS.stopped]: "Stopped",
};

export class View {
  /** Whether what it shows is not from the work as it now is. */
  isStale = true;
  isBusy = false;
  status = "";
  /** @type {Job | null} */
  job = null;
  /** @type {Call["options"]} those that the job was started with */
  lastOptions = {};
  toolbar = html("div", {class: "toolbar"});
  options = html("div", {class: "options", hidden: true});
  messages = html("div", {class: "messages", role: "log", "aria-label": "Messages", tabindex: 0});
  body = html("div", {class: "body"});

  /** @param {ViewName} name @param {string} label @param {Surroundings} around */
  constructor(name, label, around) {
    this.name = name;
    this.label = label;
    this.around = around;
    const attributes = {id: name, class: "view", role: "tabpanel", "aria-label": label};
    this.element = html("div", attributes, this.toolbar, this.options, this.messages, this.body);
  }

  get work() {
    return this.around.workspace.work;
  }

  /** Fills the view, through `perform`. @param {Job} _job */
  async fill(_job) {}

  /** @returns {import("./widgets.js").MenuItem[]} */
  downloads() {
    return [];
  }

  /** Gives its frame, if it has one, the new theme. */
  repaint() {}

  /** For other work. */
  reset() {
    this.#endJobs();
    this.job = null;
    this.isStale = true;
    this.messages.replaceChildren();
    this.body.replaceChildren();
    this.showSettings();
    this.setStatus("", false);
  }

  async run() {
    this.#endJobs();
    const job = (this.job = new Job());
    this.isStale = false;
    this.messages.replaceChildren();
    const {main, settings} = this.work;
    if (this.around.workspace.file(main)?.text.trim() || settings.question) return this.fill(job);
    job.end();
    this.setStatus("Nothing to run", false);
    this.showRemark("Write a model in the editor, or open one of the Examples. Then press Run.");
  }

  /** A job that is busy with a download, beside the view's own. @type {Job | null} */
  #exporting = null;

  #endJobs() {
    this.job?.end();
    this.#exporting?.end();
    this.#exporting = null;
  }

  stop() {
    if (this.#exporting) this.#exporting.end();
    else if (this.isBusy) this.job?.end();
  }

  /** @param {string} status @param {boolean} isBusy */
  setStatus(status, isBusy) {
    this.status = status;
    this.isBusy = isBusy;
    this.element.classList.toggle("busy", isBusy);
    this.around.statusChanged();
  }

  /** @param {Output} output */
  say(output) {
    this.messages.append(messageCard(output, this.around.goTo));
  }

  /** @param {string} text */
  showRemark(text) {
    this.body.replaceChildren(html("p", {class: "remark"}, text));
  }

  /**
   * Calls the engine on the file that runs, with this view's settings, and shows its progress and messages.
   * Gives the status, or null if the job has been replaced meanwhile.
   * @param {Job} job
   * @param {Call} call
   * @param {(result: Output) => void} take
   */
  async perform(job, call, take) {
    const isWanted = () => job === this.job || job === this.#exporting;
    const started = performance.now();
    let progress = "";
    let status = STATUS.error;
    this.setStatus("Running…", true);
    try {
      const {main, files, settings} = this.work;
      const options = {
        ...optionsOf(this.name, settings),
        defines: await this.around.defines(),
        ...call.options,
      };
      if (job === this.job) this.lastOptions = options;
      status = await job.call({path: main, files, ...call, options}, (output) => {
        if (output.role === "result") take(output);
        else if (output.role !== "progress") this.say(output);
        else this.setStatus(`Running… ${(progress = output.text?.trim() ?? "")}`, true);
      });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.say({role: "error", value: error.message});
    }
    if (!isWanted()) return null;
    const seconds = ((performance.now() - started) / 1000).toFixed(2);
    const last = status === STATUS.stopped && progress ? ` · ${progress}` : "";
    this.setStatus(`${ENDINGS[status] ?? ENDINGS[STATUS.fault]} · ${seconds} s${last}`, false);
    return status;
  }

  /**
   * An item of the Download menu. The file is made afresh, and saved whole or not at all.
   * @param {string} label
   * @param {string} ending of the file's name
   * @param {Call} call
   * @param {(results: Output[]) => string} textOf
   */
  offer(label, ending, call, textOf = joined) {
    const act = async () => {
      if (this.isBusy) return notify("Wait for this run to end, or stop it, and then download.");
      const job = (this.#exporting = new Job());
      const name = stemOf(this.work.main) + ending;
      /** @type {Output[]} */
      const results = [];
      this.messages.replaceChildren();
      const status = await this.perform(job, call, (result) => results.push(result));
      job.end();
      if (status === null) return;
      this.#exporting = null;
      if (status === STATUS.done && results.length) download(name, textOf(results));
      else notify(`${name} was not made, as the run ${status ? "did not finish" : "gave no results"}.`);
    };
    return {label, act};
  }

  // ---- Settings ----

  showSettings() {
    const settings = settingsOf(this.name);
    const others = settings.filter(([, {isChief}]) => !isChief);
    const toggle = button("Options", () => show(Boolean(this.options.hidden)), {class: "quiet drop"});
    /** @param {boolean} isOpen */
    const show = (isOpen) => {
      this.options.hidden = !isOpen;
      toggle.setAttribute("aria-expanded", String(isOpen));
    };
    // An option that is set but out of sight would be a puzzle.
    const count = () => {
      const set = others.filter(([name]) => this.work.settings[name]).length;
      toggle.textContent = set ? `Options (${set})` : "Options";
    };
    this.options.oninput = count;
    count();
    show(false);
    const fields = settings.filter(([, {isChief}]) => isChief).map(([name, it]) => this.#field(name, it));
    this.toolbar.replaceChildren(
      ...fields,
      html("div", {class: "ends"}, toggle, menu("Download", this.downloads())),
    );
    this.options.replaceChildren(...others.map(([name, setting]) => this.#field(name, setting)));
  }

  /** @param {string} name @param {import("./settings.js").Setting} setting */
  #field(name, {label, type, hint = "", offers = name === "method" ? content.methods : []}) {
    const value = this.work.settings[name] ?? "";
    /** @param {string} text */
    const set = (text) => {
      if (text) this.work.settings[name] = text;
      else delete this.work.settings[name];
      this.around.workspace.changedSetting();
    };
    if (type === "box") {
      const box = html("input", {type: "checkbox", checked: Boolean(value)});
      box.oninput = () => (set(box.checked ? "on" : ""), this.run());
      return html("label", {class: "box"}, box, label);
    }
    const choices = offers.map((offer) => html("option", {value: offer, selected: offer === value}, offer));
    if (type === "list") {
      const list = html("select", {}, html("option", {value: ""}, hint), ...choices);
      list.oninput = () => (set(list.value), this.run());
      return html("label", {class: "field"}, label, list);
    }
    const input = html("input", {
      // A search field has a button that empties it.
      type: name === "question" || name === "position" ? "search" : "text",
      value,
      placeholder: hint,
      inputmode: type === "count" && "numeric",
      list: offers.length > 0 && `offers-${name}`,
      spellcheck: "false",
      autocapitalize: "off",
    });
    input.oninput = () => set(input.value);
    input.onkeydown = (event) =>
      void (event.key === "Enter" && !event.ctrlKey && !event.metaKey && this.run());
    const offered = offers.length ? html("datalist", {id: `offers-${name}`}, ...choices) : "";
    return html("label", {class: `field ${type} ${name}`}, label, input, offered);
  }
}

/** @param {Output[]} results */
export function joined(results) {
  return results.map(({text, stands_apart}) => (stands_apart ? "\n" : "") + (text ?? "")).join("");
}
