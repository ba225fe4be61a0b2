// A page that `ormsc handout` has made of the playground. The sealed tests belong to the page, like the built-in
// exercises, and not to the work. So they take no storage, and a corrected handout brings its own.
import {content} from "./content.js";
import {button, byId, html, prose} from "./dom.js";

/** @import {Sample, TextFile} from "./types.js" */
/** @import {Workspace} from "./workspace.js" */
/** @typedef {{version: number, id: string, values: string, sealed: string, files: TextFile[]}} HandoutData */

/** @param {TextFile} file */
export function isSealed({name, text}) {
  return name.endsWith(".sealed") || text.startsWith("# ormsc sealed exercise");
}

/** @param {HandoutData} data */
function handoutOf({id, values, sealed, files: [starter, ...data]}) {
  const comment = /^\s*(?:#.*\n)*/.exec(starter.text)?.[0] ?? "";
  const [first, ...lines] = comment
    .trim()
    .split("\n")
    .map((line) => line.replace(/^#+ ?/, "").trimEnd());
  const [, heading, lead] = /^([^:]{1,60}): (.*)/.exec(first) ??
    /^(.{1,60}?)\.?()$/.exec(first) ?? ["", "", first];
  const title = heading ? `Exercise: ${heading}` : "Exercise";
  const opening = heading && lead ? `${lead[0].toUpperCase()}${lead.slice(1)}` : lead;
  const tests = {name: `handout/${heading.replace(/[/\\"]/g, " ") || id}.sealed`, text: sealed};
  const files = [{...starter, text: starter.text.slice(comment.length).replace(/^\n+/, "")}, ...data];
  /** @type {Sample} */
  const sample = {title, files, view: "marks", settings: {exercise: tests.name, handout: id}};
  const paragraphs = [opening, ...lines].join("\n").trim().split(/\n\n+/);
  return {id, values, heading: heading || title, paragraphs, tests, sample};
}

const json = byId("handout").textContent;
/** Null in the playground itself. */
export const handout = json ? handoutOf(JSON.parse(json)) : null;
if (handout) content.library.push(handout.tests);

/** The student's latest work on it, or else the starter. @param {Workspace} workspace */
export function openHandout(workspace) {
  if (!handout) return;
  const begun = workspace.store.list().find(({work}) => work?.settings.handout === handout.id);
  if (!begun || !workspace.openStored(begun.id)) workspace.openDraft(handout.sample);
}

/** Indented lines and lists keep their layout. @param {string} text */
function paragraph(text) {
  return /^(\s|[-*] |\d+\. )/m.test(text)
    ? html("p", {class: "laid-out"}, ...prose(text))
    : html("p", {}, ...prose(text.replaceAll("\n", " ")));
}

/** @param {Workspace} workspace @param {() => void} showModel */
export function statement(workspace, showModel) {
  if (!handout) return [];
  const {heading, paragraphs, values, sample} = handout;
  const advice =
    "Press **Run** under **Marks** to check your answer. Your instructor may have further tests. " +
    "To hand it in, choose **Download this file** in the **File** menu.";
  return [
    html("h2", {}, heading),
    ...paragraphs.map(paragraph),
    ...(values ? [html("h3", {}, "Your own values"), html("p", {}, html("code", {}, values))] : []),
    html("h3", {}, "Checking and handing in"),
    html("p", {}, ...prose(advice)),
    html(
      "div",
      {class: "choices"},
      button("Open a fresh copy", () => (workspace.openDraft(sample), showModel())),
      button("Go to my answer", () => (openHandout(workspace), showModel())),
    ),
  ];
}
