// The pane of results, with Run and Stop. Run fills the tab that is in sight.
import {byId} from "./dom.js";
import {endOpening} from "./opening.js";
import {GraphView, MarksView, PlayView, ReportView} from "./views.js";
import {Tabs} from "./widgets.js";

/** @import {ViewName} from "./types.js" */

export class Results {
  /** @param {Omit<import("./view.js").Surroundings, "statusChanged">} given @param {() => void} reveal */
  constructor(given, reveal) {
    const around = {...given, statusChanged: () => this.#showStatus()};
    this.workspace = given.workspace;
    this.reveal = reveal;
    this.views = {
      answer: new ReportView("answer", "Answer", around),
      play: new PlayView("play", "Play", around),
      graph: new GraphView("graph", "Graph", around),
      simulate: new ReportView("simulate", "Simulate", around),
      marks: new MarksView("marks", "Marks", around),
    };
    this.all = Object.values(this.views);
    this.tabs = new Tabs(byId("view-tabs"), (name) => this.show(name));
    byId("views").append(...this.all.map((view) => view.element));
    byId("run").onclick = () => this.run();
    byId("stop").onclick = () => this.stop();
    this.workspace.on(["open"], () => this.refresh());
    this.workspace.on(["change"], () => {
      for (const view of this.all) view.isStale = true;
      this.#showStatus();
    });
  }

  get current() {
    return this.views[this.workspace.work.view];
  }

  /** Call it when the settings were changed by other means than their fields. */
  refresh() {
    for (const view of this.all) view.reset();
    this.show(this.workspace.work.view);
  }

  /** @param {ViewName} name */
  show(name) {
    this.workspace.work.view = name;
    this.tabs.show(
      this.all.map((view) => [view.name, view.label]),
      name,
    );
    for (const view of this.all) view.element.hidden = view !== this.current;
    const {isStale, body} = this.current;
    if (isStale) this.current.run().then(() => body.querySelector("iframe") || endOpening());
    this.#showStatus();
  }

  run() {
    this.reveal();
    this.current.run();
  }

  /** For another theme. */
  repaint() {
    for (const view of this.all) view.repaint();
  }

  stop() {
    for (const view of this.all) view.stop();
  }

  #showStatus() {
    const {isBusy, isStale, status} = this.current;
    const text = isStale && !isBusy ? `${status} · Changed since then: press Run` : status;
    // Setting the same text again would make a screen reader repeat it at every key.
    if (byId("status").textContent !== text) byId("status").textContent = text;
    byId("results").classList.toggle("stale", isStale && !isBusy);
    byId("results").classList.toggle("busy", isBusy);
    byId("stop").setAttribute("aria-disabled", String(!this.all.some((view) => view.isBusy)));
  }
}
