// The tabs of results: reports, the player, the graph and the marks.
import {content, libraryFile} from "./content.js";
import {handout, isSealed} from "./handout.js";
import {html} from "./dom.js";
import {playerFrame, repaintPlayer, reportFrame} from "./frames.js";
import {graphFile, showGraph} from "./graph.js";
import {STATUS} from "./job.js";
import {marksSheet} from "./messages.js";
import {withImports} from "./params.js";
import {joined, View} from "./view.js";
import {isModel} from "./work.js";

/** @import {Job} from "./job.js" */
/** @import {Output} from "./types.js" */

/** The most characters of HTML that are shown. A browser needs seconds to lay out much more. */
const REPORT_ROOM = 1_000_000;
const SECONDS_FOR_A_TEST = 10;

export class ReportView extends View {
  #page = "";

  repaint() {
    if (this.body.querySelector("iframe")) this.body.replaceChildren(reportFrame(this.#page));
  }
  get #command() {
    return this.name === "answer" ? "run" : "simulate";
  }

  /** @param {Job} job */
  async fill(job) {
    /** @type {Output[]} */
    const results = [];
    let shown = 0;
    const show = () => {
      if (job !== this.job || shown === results.length) return;
      shown = results.length;
      this.body.replaceChildren(reportFrame((this.#page = joined(results))));
    };
    // A long run shows its first results while it works on the rest.
    const timer = setInterval(show, 1500);
    const call = {name: this.#command, options: {format: "html"}, room: REPORT_ROOM};
    const status = await this.perform(job, call, (result) => {
      results.push(result);
      if (result.isCut)
        this.say({
          role: "warning",
          value: "the report is too long to show in full; `Download` has all of it",
        });
    });
    clearInterval(timer);
    job.end();
    if (status === null) return;
    const isBlank = !results.some(({kind}) => kind !== "assertion" && kind !== "end");
    if (!isBlank) show();
    else if (status) this.body.replaceChildren();
    else if (results.length)
      this.showRemark("Every assert holds. To see an answer, add a line with solve or print.");
    else this.showRemark("Nothing is asked yet. Add a line that starts with solve or print, and press Run.");
  }

  downloads() {
    const name = this.#command;
    return [
      this.offer("A web page", ".html", {name, options: {format: "html"}}),
      this.offer("LaTeX", ".tex", {name, options: {format: "latex", standalone: true}}),
      this.offer("CSV, for a spreadsheet", ".csv", {name, options: {format: "csv"}}),
      this.offer("Plain text", ".txt", {name, options: {format: "text"}}),
    ];
  }
}

/** The player asks for positions as it reaches them, so its job stays open. */
export class PlayView extends View {
  #expansions = 0;

  /** @param {ConstructorParameters<typeof View>} given */
  constructor(...given) {
    super(...given);
    addEventListener("message", ({source, data}) => {
      const player = this.body.querySelector("iframe")?.contentWindow;
      if (player && source === player && data?.ormsc === "expand") this.#expand(player, String(data.request));
    });
  }

  /** @param {Job} job */
  async fill(job) {
    let page = "";
    this.body.replaceChildren();
    const status = await this.perform(job, {name: "page", options: {live: true}}, ({text}) => (page += text));
    if (status === STATUS.done) this.body.replaceChildren(playerFrame(page));
    else job.end();
  }

  repaint() {
    repaintPlayer(this.body.querySelector("iframe"));
  }

  /** @param {Window} player @param {string} text */
  async #expand(player, text) {
    const {job} = this;
    if (!job) return;
    let reply = "";
    let error = "The solver was stopped. Press Run to start again.";
    this.#expansions++;
    this.setStatus("Thinking…", true);
    const status = await job.call({name: "page_more", text, options: this.lastOptions}, (output) => {
      if (output.role === "result") reply = output.text ?? "";
      else if (output.role === "error") error = output.value ?? error;
      else if (output.role === "progress") this.setStatus(`Thinking… ${output.text}`, true);
    });
    this.#expansions--;
    if (job !== this.job) return;
    if (!this.#expansions) this.setStatus(job.hasEnded ? "Stopped" : "Ready", false);
    player.postMessage({ormsc: "expanded", ...(status === STATUS.done ? {reply} : {error})}, "*");
  }

  downloads() {
    return [this.offer("A web page that plays it", "-play.html", {name: "page"})];
  }
}

export class GraphView extends View {
  /** @param {Job} job */
  async fill(job) {
    this.body.replaceChildren();
    await this.perform(
      job,
      {name: "graph", draws: true},
      ({drawing}) => drawing && showGraph(this.body, drawing),
    );
    job.end();
  }

  downloads() {
    return [
      this.offer("A picture, as SVG", ".svg", {name: "graph", draws: true}, ([{drawing}]) =>
        drawing ? graphFile(drawing) : "",
      ),
      this.offer("DOT, for Graphviz", ".dot", {name: "graph"}),
    ];
  }
}

/** @param {import("./types.js").TextFile} file */
function hasTests({name, text}) {
  return isSealed({name, text}) || (isModel(name) && /^\s*test\s+["“]/m.test(text));
}

export class MarksView extends View {
  /** The exercise and the answer: as chosen, else the likeliest. */
  #choice() {
    const {files, settings, main} = this.work;
    const own = files.filter(hasTests);
    const builtIn = content.library.filter(({name}) => name.endsWith("/exercise.orms"));
    if (handout) builtIn.unshift(handout.tests);
    const exercise = [...own, ...builtIn].find(({name}) => name === settings.exercise) ?? own.at(0);
    const models = files.filter(({name}) => isModel(name));
    const secret = exercise ? withImports(exercise, files) : [];
    const open = models.filter((file) => !secret.includes(file));
    const answer =
      models.find(({name}) => name === settings.answer) ??
      open.find(({name}) => name === main) ??
      open.at(0) ??
      exercise;
    const allowed = files
      .filter((file) => !secret.includes(file) || answer === exercise)
      .map(({name}) => name);
    return {exercises: [...own, ...builtIn], exercise, models, answer, allowed};
  }

  showSettings() {
    const {exercises, exercise, models, answer} = this.#choice();
    /** @type {(label: string, setting: string, names: string[], chosen?: string) => HTMLElement} */
    const field = (label, setting, names, chosen) => {
      /** @param {string} name */
      const caption = (name) =>
        name === handout?.tests.name
          ? "this handout’s tests"
          : libraryFile(name)
            ? `${name.split("/")[2]} (built in)`
            : name || "none";
      const options = names.map((name) =>
        html("option", {value: name, selected: name === chosen}, caption(name)),
      );
      const list = html("select", {id: `marks-${setting}`}, ...options);
      list.oninput = () => {
        this.work.settings[setting] = list.value;
        this.around.workspace.changedSetting();
        this.run();
        document.getElementById(list.id)?.focus();
      };
      return html("label", {class: "field"}, label, list);
    };
    this.toolbar.replaceChildren(
      field(
        "Mark",
        "answer",
        models.map(({name}) => name),
        answer?.name,
      ),
      field(
        "against",
        "exercise",
        [...(exercise ? [] : [""]), ...exercises.map(({name}) => name)],
        exercise?.name,
      ),
    );
  }

  /** @param {Job} job */
  async fill(job) {
    const {exercise, answer, allowed} = this.#choice();
    this.showSettings();
    this.body.replaceChildren();
    if (exercise && answer) {
      const options = {json: true, allowed, time_limit: SECONDS_FOR_A_TEST, defines: []};
      await this.perform(job, {name: "grade", path: exercise.name, text: answer.name, options}, ({json}) =>
        this.body.replaceChildren(marksSheet(JSON.parse(json ?? ""), this.around.goTo)),
      );
    } else {
      this.setStatus("", false);
      this.showRemark(
        "There are no tests to mark this work by. Drop your instructor’s exercise file on this page, " +
          "or open one of the exercises under Examples.",
      );
    }
    job.end();
  }
}
