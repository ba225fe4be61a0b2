// The pane beside the editor: the tutorial, the examples, the manual and the stored work.
// The HTML of the tutorial and the manual is the build's own, and holds nothing of a user's.
import {content, libraryFile} from "./content.js";
import {button, byId, counted, html} from "./dom.js";
import {handout, statement} from "./handout.js";
import {isNarrow, showPane} from "./layout.js";
import {prefer, preference} from "./store.js";
import {ask} from "./widgets.js";
import {stemOf} from "./work.js";
import {BLANK} from "./workspace.js";

/** @import {Example, Sample, Section} from "./types.js" */

/** @type {Record<string, string>} */
const TOPICS = {
  sequential: "Puzzles and plans",
  uncertainty: "Chance and adversaries",
  games: "Games",
  matrix: "Matrix games",
  exercises: "Exercises, with marks",
};

/** A full line of a comment is joined to the next, since the editor wraps them to fit. @param {string} text */
function withFlowingComments(text) {
  return text.replace(/(?<=^ *# .{88,})\n *# (?=\S)/gm, " ");
}

/** An exercise's starter file is marked by the built-in tests. @param {Example} example @returns {Sample} */
function sampleOf({topic, title, path}) {
  const text = withFlowingComments(libraryFile(path)?.text ?? "");
  const folder = path.replace(/[^/]*$/, "");
  const beside = content.library
    .filter(({name}) => name.startsWith(folder) && text.includes(`"${name.slice(folder.length)}"`))
    .map((file) => ({...file, name: file.name.slice(folder.length)}));
  if (topic !== "exercises") return {title, files: [{name: path.slice(folder.length), text}, ...beside]};
  const files = [{name: `${path.split("/")[2]}.orms`, text}, ...beside];
  return {title: `Exercise: ${title}`, files, settings: {exercise: `${folder}exercise.orms`}};
}

/** @param {Section[]} sections */
function article(sections) {
  const element = html("article");
  element.innerHTML = sections.map((section) => section.html).join("");
  for (const opener of element.querySelectorAll("[data-run], [data-sample], a[href^='#example=']")) {
    const index = opener.getAttribute("data-run") ?? opener.getAttribute("data-sample");
    if (index ? content.samples[Number(index)] : !handout) continue;
    // A handout has no examples to open.
    opener.replaceWith(...(opener.closest(".bar") ? [] : opener.childNodes));
  }
  return element;
}

/** @param {string} title @param {string} summary @param {() => unknown} open */
function entry(title, summary, open) {
  return html(
    "button",
    {type: "button", class: "entry", click: open},
    html("strong", {}, title),
    html("span", {}, summary),
  );
}

/** @template T @param {T[]} items @param {(item: T) => string} headingOf @param {(item: T) => Node} entryOf */
function grouped(items, headingOf, entryOf) {
  return [...new Set(items.map(headingOf))].flatMap((heading) => [
    html("h3", {class: "caption"}, heading),
    ...items.filter((item) => headingOf(item) === heading).map(entryOf),
  ]);
}

/** @param {string} label @param {(matches: (text: string) => boolean, query: string) => Node[]} find */
function searchable(label, find) {
  const input = html("input", {type: "search", placeholder: label, "aria-label": label});
  const list = html("div", {class: "entries"});
  const search = () => {
    const query = input.value.toLowerCase().trim();
    const found = find(
      (text) => query.split(/\s+/).every((word) => text.toLowerCase().includes(word)),
      query,
    );
    list.replaceChildren(
      ...(found.length ? found : [html("p", {class: "remark"}, "Nothing has those words.")]),
    );
  };
  input.oninput = search;
  search();
  return [input, list];
}

export class Guide {
  /** The part that is in sight, or "" if the pane is closed. */
  part = "";
  step = Math.min(Math.max(Math.trunc(Number(preference("step"))) || 0, 0), content.tutorial.length - 1);
  /** @type {Map<string, HTMLElement>} Each part is made when it is first wanted, and then keeps its place. */
  #panels = new Map();

  /** @param {import("./workspace.js").Workspace} workspace @param {(sample: Sample) => void} runSample */
  constructor(workspace, runSample) {
    this.workspace = workspace;
    if (handout) {
      byId("parts").prepend(html("button", {class: "quiet", value: "exercise"}, "Exercise"));
      byId("parts").querySelector("[value=examples]")?.remove();
    }
    for (const tab of byId("parts").querySelectorAll("button"))
      tab.onclick = () => this.show(this.part === tab.value && !isNarrow() ? "" : tab.value);
    byId("guide").addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target).closest("[data-sample], [data-run], a[href^='#']");
      if (!(target instanceof HTMLElement)) return;
      event.preventDefault();
      const {sample, run} = target.dataset;
      if (sample) this.#open(content.samples[Number(sample)]);
      else if (run) runSample(content.samples[Number(run)]);
      else this.follow(target.getAttribute("href") ?? "");
    });
    workspace.on(["store"], () => this.part === "work" && this.#showWork());
    addEventListener("storage", () => this.part === "work" && this.#showWork());
  }

  /** @param {Sample} sample */
  #open(sample) {
    this.workspace.openDraft(sample);
    showPane("model");
  }

  /** @param {string} part */
  show(part) {
    this.part = part;
    if (part !== "exercise") prefer("guide", part);
    byId("guide").hidden = !part;
    for (const tab of byId("parts").querySelectorAll("button"))
      tab.setAttribute("aria-pressed", String(tab.value === part));
    const isNew = !this.#panels.has(part);
    if (part) this.#panel(part);
    for (const [name, panel] of this.#panels) panel.hidden = name !== part;
    if (part === "work") this.#showWork();
    else if (isNew && part === "exercise")
      this.#fill(part, ...statement(this.workspace, () => showPane("model")));
    else if (isNew && part === "tutorial") this.#showStep(this.step);
    else if (isNew && part === "examples") this.#showExamples();
    else if (isNew && part === "manual") this.#showContents();
    showPane(part ? "guide" : "model");
  }

  /** @param {string} part */
  #panel(part) {
    const panel =
      this.#panels.get(part) ??
      byId("guide").appendChild(html("div", {class: `panel ${part}`, tabindex: -1}));
    this.#panels.set(part, panel);
    return panel;
  }

  /** The focus stays in the panel, although the button that had it has gone. @param {string} part @param {(Node | string)[]} children */
  #fill(part, ...children) {
    const panel = this.#panel(part);
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(...children);
    panel.scrollTop = 0;
    if (hadFocus) panel.focus();
    return panel;
  }

  /** Gives false if it names nothing. @param {string} fragment such as "#manual=games/sums" or "#example=hanoi" */
  follow(fragment) {
    const [, kind, name, anchor] = /^#(manual|example)=([^/]*)\/?(.*)$/.exec(fragment) ?? [];
    if (kind === "example") {
      const ending = anchor ? `/${name}/${anchor}.orms` : `/${name}.orms`;
      const example = content.examples.find(({path}) => path.endsWith(ending));
      if (example) this.#open(sampleOf(example));
      else if (!name) this.show("examples");
      return Boolean(example);
    }
    if (name === "tutorial") {
      this.show("tutorial");
      this.#showStep(
        Math.max(
          content.tutorial.findIndex((step) => step.anchor === anchor),
          0,
        ),
      );
      return true;
    }
    const page = content.manual.find((page) => page.name === name);
    if (!page) return false;
    this.show("manual");
    const back = button("← All of the manual", () => this.#showContents(), {class: "quiet"});
    const panel = this.#fill("manual", html("div", {class: "steps"}, back), article(page.sections));
    const heading = [...panel.querySelectorAll("[data-anchor]")].find(
      (it) => it.getAttribute("data-anchor") === anchor,
    );
    if (heading instanceof HTMLElement) panel.scrollTop = heading.offsetTop - 56;
    return true;
  }

  /** @param {number} step */
  #showStep(step) {
    const steps = content.tutorial;
    prefer("step", String((this.step = step)));
    const options = steps.map(({title}, i) => html("option", {selected: i === step}, title));
    const list = html("select", {"aria-label": "Step of the tutorial"}, ...options);
    list.onchange = () => {
      this.#showStep(list.selectedIndex);
      this.#panel("tutorial").querySelector("select")?.focus();
    };
    const back = step ? button("← Back", () => this.#showStep(step - 1)) : html("span");
    const sequel = handout ? "exercise" : "examples";
    const onward = steps[step + 1]
      ? button("Next step →", () => this.#showStep(step + 1), {class: "primary"})
      : button(`On to the ${sequel} →`, () => this.show(sequel), {class: "primary"});
    this.#fill(
      "tutorial",
      html("div", {class: "steps"}, list, html("span", {class: "caption"}, `${step + 1} of ${steps.length}`)),
      article([steps[step]]),
      html("div", {class: "choices"}, back, onward),
    );
  }

  #showExamples() {
    const examples = Object.keys(TOPICS).flatMap((name) =>
      content.examples.filter(({topic}) => topic === name),
    );
    const list = searchable("Find an example", (matches) =>
      grouped(
        examples.filter(({title, summary, path}) => matches(`${title} ${summary} ${stemOf(path)}`)),
        ({topic}) => TOPICS[topic],
        (example) => entry(example.title, example.summary, () => this.#open(sampleOf(example))),
      ),
    );
    this.#fill("examples", html("h2", {}, "Examples"), ...list);
  }

  #showContents() {
    const sections = content.manual.flatMap((page) =>
      page.sections.map((section) => ({page, ...section, text: section.html.replace(/<[^>]*>/g, "")})),
    );
    const list = searchable("Search the manual", (matches, query) => {
      if (!query)
        return grouped(
          content.manual,
          ({group}) => group,
          ({name, title, summary}) => entry(title, summary, () => this.follow(`#manual=${name}`)),
        );
      /** @param {{title: string, text: string}} section */
      const weight = ({title, text}) => 100 * Number(matches(title)) + text.toLowerCase().split(query).length;
      return sections
        .filter(({text}) => matches(text))
        .sort((a, b) => weight(b) - weight(a))
        .map(({page, anchor, title}) =>
          entry(title, page.title, () => this.follow(`#manual=${page.name}/${anchor}`)),
        );
    });
    this.#fill("manual", html("h2", {}, "Manual"), ...list);
  }

  #showWork() {
    const {workspace} = this;
    /** @param {import("./store.js").Stored} stored */
    const row = ({id, work, saved}) => {
      const title = work?.title ?? "Work that this playground cannot read";
      const when = new Date(saved).toLocaleString([], {dateStyle: "medium", timeStyle: "short"});
      const state = workspace.store.unsaved.has(id) ? "not saved" : when;
      const summary = work
        ? `${counted(work.files.length, "file")} · ${state}`
        : "A newer one may have saved it.";
      const opener = entry(title, summary, () => workspace.openStored(id) && showPane("model"));
      opener.setAttribute("aria-current", String(id === workspace.stored?.id));
      opener.disabled = !work;
      const remove = async () => {
        const warning = html("p", {}, "This cannot be undone.");
        if ((await ask(`Delete “${title}”?`, [warning], ["Keep it", "Delete"])) === "Delete")
          workspace.removeStored(id);
      };
      return html(
        "div",
        {class: "row"},
        opener,
        button("Delete", remove, {class: "quiet", "aria-label": `Delete ${title}`}),
      );
    };
    this.#fill(
      "work",
      html("h2", {}, "My work"),
      html(
        "p",
        {},
        "Whatever you change is kept here, in this browser only. Download what you must not lose.",
      ),
      button("Start something new", () => this.#open(BLANK), {class: "primary"}),
      html("div", {class: "entries"}, ...workspace.store.list().map(row)),
    );
  }
}
