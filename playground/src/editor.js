// The editor. Each file keeps its own state, with its selection and what can be undone.
import {acceptCompletion, closeBrackets, closeBracketsKeymap} from "@codemirror/autocomplete";
import {defaultKeymap, history, historyKeymap} from "@codemirror/commands";
import {bracketMatching} from "@codemirror/language";
import {forEachDiagnostic, lintKeymap, openLintPanel, setDiagnostics} from "@codemirror/lint";
import {openSearchPanel, searchKeymap} from "@codemirror/search";
import {EditorState} from "@codemirror/state";
import * as views from "@codemirror/view";
import {Assistant, offsetOf} from "./assist.js";
import {libraryFile} from "./content.js";
import {byId, counted, html} from "./dom.js";
import {highlightedCode, ormsSyntax} from "./highlight.js";
import {isTooLargeToStore} from "./store.js";
import {ask, menu, notify} from "./widgets.js";
import {isModel} from "./work.js";

/** @import {TextFile} from "./types.js" */

const {EditorView, keymap} = views;

/** Tab is left to the browser, unless a completion is on offer, so the keyboard is never trapped here. */
const BASICS = [
  views.lineNumbers(),
  views.highlightActiveLineGutter(),
  views.highlightSpecialChars(),
  history(),
  keymap.of([{key: "Tab", run: acceptCompletion}, ...closeBracketsKeymap, ...historyKeymap, ...searchKeymap]),
  keymap.of([...defaultKeymap.filter(({key}) => key !== "Mod-Enter"), ...lintKeymap]),
  // A dropped file becomes a file of the work, and is not pasted into this one.
  EditorView.domEventHandlers({drop: (event) => Boolean(event.dataTransfer?.files.length)}),
];

const FOR_MODELS = [
  ormsSyntax,
  bracketMatching(),
  closeBrackets(),
  EditorView.lineWrapping,
  views.placeholder("Write a model here, or try:  print 1/2 + 1/3"),
];

export class Editor {
  /** @type {WeakMap<TextFile, {name: string, state: EditorState}>} */
  #kept = new WeakMap();
  /** @type {{file: TextFile, name: string} | null} */
  #current = null;
  view = new EditorView({parent: byId("text")});

  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {import("./language.js").LanguageClient} client
   * @param {() => void} reveal brings the editor into sight
   */
  constructor(workspace, client, reveal) {
    this.workspace = workspace;
    this.client = client;
    this.reveal = reveal;
    workspace.on(["files"], () => this.#show(workspace.shown));
    byId("problems").onclick = () => openLintPanel(this.view);
    byId("file-menus").append(
      menu("Edit", [
        {label: "Tidy the layout", keys: "Ctrl+Shift+F", act: () => this.format()},
        {label: "Explain this word", keys: "F1", act: () => this.explain()},
        {label: "Go to its declaration", keys: "F12", act: () => this.goToDeclaration()},
        {label: "Find and replace", keys: "Ctrl+F", act: () => openSearchPanel(this.view)},
      ]),
    );
  }

  /** Null for a data file. */
  get #assistant() {
    const {shown} = this.workspace;
    return isModel(shown.name) ? new Assistant(this.client, shown) : null;
  }

  /** @param {TextFile} file */
  #stateOf(file) {
    /** @type {(key: string, act: () => unknown) => views.KeyBinding} */
    const binding = (key, act) => ({key, run: () => (act(), true)});
    const help = this.#assistant?.extensions((_, offset) => this.goToDeclaration(offset));
    return EditorState.create({
      doc: file.text,
      extensions: [
        keymap.of([
          binding("Mod-Shift-f", () => this.format()),
          binding("F1", () => this.explain()),
          binding("F12", () => this.goToDeclaration()),
        ]),
        help ? [help, FOR_MODELS] : [],
        BASICS,
        EditorState.readOnly.of(isTooLargeToStore(file)),
        EditorView.contentAttributes.of({"aria-label": `The text of ${file.name}`, tabindex: "0"}),
        EditorView.updateListener.of((update) => {
          this.#countProblems();
          if (!update.docChanged) return;
          file.text = update.state.doc.toString();
          this.workspace.changed();
        }),
      ],
    });
  }

  /** @param {TextFile} file */
  #show(file) {
    const before = this.#current;
    if (before?.file === file && before.name === file.name) return;
    if (before) this.#kept.set(before.file, {name: before.name, state: this.view.state});
    const kept = this.#kept.get(file);
    this.#current = {file, name: file.name};
    this.view.setState(kept?.name === file.name ? kept.state : this.#stateOf(file));
    // What it imports may have changed meanwhile. The linter starts afresh with the state.
    this.view.dispatch(setDiagnostics(this.view.state, []), {scrollIntoView: true});
  }

  #countProblems() {
    const counts = {error: 0, warning: 0, info: 0, hint: 0};
    forEachDiagnostic(this.view.state, ({severity}) => counts[severity]++);
    const {error, warning} = counts;
    const problems = byId("problems");
    problems.hidden = !error && !warning;
    problems.className = error ? "quiet error" : "quiet warning";
    const words = [error && counted(error, "mistake"), warning && counted(warning, "warning")];
    problems.textContent = words.filter(Boolean).join(", ");
  }

  /**
   * Puts the cursor there. A built-in file is shown in a dialog instead.
   * @param {string} path
   * @param {number} line from 0
   * @param {(text: string) => number} character its place in that line
   */
  goTo(path, line, character) {
    const file = this.workspace.file(path);
    if (!file) return showBuiltIn(path, line);
    this.workspace.show(file, false);
    this.reveal();
    const {doc} = this.view.state;
    const anchor = offsetOf(doc, {line, character: character(doc.line(Math.min(line + 1, doc.lines)).text)});
    this.view.dispatch({selection: {anchor}, effects: EditorView.scrollIntoView(anchor, {y: "center"})});
    this.view.focus();
  }

  async goToDeclaration(offset = this.view.state.selection.main.head) {
    const found = await this.#assistant?.declaration(this.view, offset);
    if (found) this.goTo(found.path, found.start.line, () => found.start.character);
    else notify("Put the cursor on a name that a model declares, and try again.");
  }

  /** Hover help, for those without a mouse. */
  async explain() {
    const help = await this.#assistant?.help(this.view, this.view.state.selection.main.head);
    if (help) await ask("About this word", [help], ["Close"]);
    else notify("Put the cursor on a word of the model, and try again.");
    this.view.focus();
  }

  async format() {
    const assistant = this.#assistant;
    if (!assistant) notify("Only a model can be tidied, and this is a data file.");
    else if (!(await assistant.format(this.view))) notify("Mend the mistakes first, then tidy the layout.");
    this.view.focus();
  }
}

/** @param {string} path @param {number} line from 0 */
function showBuiltIn(path, line) {
  const file = libraryFile(path) ?? libraryFile(`stdlib/${path}.orms`);
  if (!file) return notify(`${path} is not among the files of this work.`);
  const lines = file.text.split(/(?<=\n)/);
  const marked = html("mark", {}, highlightedCode(lines[line] ?? ""));
  const [above, below] = [lines.slice(0, line), lines.slice(line + 1)].map((part) =>
    highlightedCode(part.join("")),
  );
  ask(file.name, [html("pre", {class: "source", tabindex: 0}, above, marked, below)], ["Close"]);
  marked.scrollIntoView({block: "center"});
}
