// Joins the parts of the page, and opens the first piece of work.
import "./job.js";
import {content} from "./content.js";
import {byId} from "./dom.js";
import {Editor} from "./editor.js";
import {FileControls} from "./files.js";
import {Guide} from "./guide.js";
import {handout, openHandout} from "./handout.js";
import {LanguageClient} from "./language.js";
import {showPane, startLayout} from "./layout.js";
import {holdsWork} from "./link.js";
import {ParamFields} from "./params.js";
import {Results} from "./results.js";
import {openLink, share} from "./share.js";
import {preference} from "./store.js";
import {notify} from "./widgets.js";
import {workOf} from "./work.js";
import {Workspace} from "./workspace.js";

const workspace = new Workspace();
const client = new LanguageClient(workspace);
const run = () => results.run();
const files = new FileControls(workspace, run);
const editor = new Editor(workspace, client, () => showPane("model"));
/** @type {Results} */
const results = new Results(
  {
    workspace,
    defines: () => params.defines(),
    // A message counts characters, and the editor UTF-16 units.
    goTo: (file, line, column) =>
      editor.goTo(file, line - 1, (text) => [...text].slice(0, column - 1).join("").length),
  },
  () => showPane("results"),
);
const params = new ParamFields(workspace, client, run);
const guide = new Guide(workspace, runSample);

/**
 * Does what a command of the manual does. If its files are open, they are used as the reader has changed them.
 * @param {import("./types.js").Sample} sample
 */
function runSample(sample) {
  const {main, view, inputs, settings} = workOf(sample);
  const file = workspace.file(main);
  if (file && workspace.work.title === sample.title && sample.files.every(({name}) => workspace.file(name))) {
    Object.assign(workspace.work, {view, inputs, settings});
    workspace.show(file, true);
    params.refresh();
    results.refresh();
  } else {
    workspace.openDraft(sample);
  }
  showPane("results");
}

/** Gives whether the address named something to open. */
async function openAddress() {
  const {hash} = location;
  const before = workspace.work;
  const objection = holdsWork(hash) ? await openLink(workspace, hash) : "";
  const isLost = /^#(example|manual)=/.test(hash) && !guide.follow(hash);
  return {
    opened: workspace.work !== before,
    objection: isLost ? "This link names nothing that is here." : objection,
  };
}

/**
 * So that a reload comes back to this tab's work, and not to a link that has been changed or left since.
 * @param {boolean} keepsLink
 */
function noteInHistory(keepsLink) {
  const id = workspace.stored?.id ?? null;
  if (history.state?.id === id && (keepsLink || !location.hash)) return;
  try {
    history.replaceState({id}, "", keepsLink ? location.href : location.href.replace(/#.*/s, ""));
  } catch {
    // A sandboxed frame may forbid it.
  }
}

/** @param {KeyboardEvent} event */
function followShortcut(event) {
  const act = {Enter: run, ".": () => results.stop(), s: () => files.download()}[event.key];
  if (!act || !(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog")) return;
  event.preventDefault();
  act();
}

async function start() {
  startLayout(
    () => guide.show(guide.part || "tutorial"),
    () => results.repaint(),
  );
  byId("share").onclick = () => share(workspace);
  addEventListener("keydown", followShortcut);
  addEventListener("beforeunload", (event) => workspace.store.unsaved.size && event.preventDefault());

  let isFollowingLink = true;
  const ownId = history.state?.id;
  workspace.on(["store"], () => noteInHistory(isFollowingLink));
  const {opened, objection} = await openAddress();
  if (!opened && handout) {
    if (!guide.part) guide.show("exercise");
    if (!(ownId && workspace.openStored(ownId))) openHandout(workspace);
  } else if (!opened) {
    if (!guide.part) guide.show(preference("guide") ?? "tutorial");
    const ids = [ownId, ...workspace.store.list().map(({id}) => id)];
    if (ids.some((id) => id && workspace.openStored(id))) showPane("model");
    else workspace.openDraft(content.samples[0]);
  }
  if (objection) notify(objection);
  isFollowingLink = false;

  addEventListener("hashchange", async () => {
    isFollowingLink = true;
    const {objection} = await openAddress();
    isFollowingLink = false;
    if (objection) notify(objection);
  });
}

start();
