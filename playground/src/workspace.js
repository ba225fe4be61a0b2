// The work that is open. An example or a link opens as a draft, which is stored, under a new key, once it
// is changed. So opening never overwrites anything, and browsing leaves no litter.
import {Store} from "./store.js";
import {dismissNotice, notify} from "./widgets.js";
import {isModel, workOf} from "./work.js";

/** @import {Sample, TextFile, Work} from "./types.js" */
/** @import {Stored} from "./store.js" */

/**
 * "open": other work was opened. "files": the list of files, the one in the editor or the one that runs
 * changed. "change": something changed that a run depends on. "store": the stored work changed.
 * @typedef {"open" | "files" | "change" | "store"} WorkspaceEvent
 */

export const BLANK = {title: "Untitled", files: [{name: "model.orms", text: ""}]};

export class Workspace {
  store = new Store();
  work = workOf(BLANK);
  /** The file in the editor. */
  shown = this.work.files[0];
  /** @type {Stored | null} null for a draft */
  stored = null;
  #events = new EventTarget();

  /** @param {WorkspaceEvent[]} events @param {() => unknown} listener */
  on(events, listener) {
    for (const event of events) this.#events.addEventListener(event, () => listener());
  }

  /** @param {WorkspaceEvent[]} events */
  #tell(...events) {
    for (const event of events) this.#events.dispatchEvent(new Event(event));
  }

  /** @param {string} name */
  file(name) {
    return this.work.files.find((file) => file.name === name);
  }

  /** @param {Work} work @param {Stored | null} stored */
  #open(work, stored) {
    dismissNotice();
    this.work = work;
    this.stored = stored;
    this.shown = this.file(work.main) ?? work.files[0];
    this.#tell("files", "store", "open");
  }

  /** @param {Sample} sample */
  openDraft(sample) {
    this.#open(workOf(sample), null);
    const earlier = this.store.list().find((stored) => stored.work?.title === sample.title);
    if (earlier && sample !== BLANK)
      notify(`This is a fresh copy. Your own “${sample.title}” is kept in My work.`, {
        label: "Open mine",
        act: () => this.openStored(earlier.id),
      });
  }

  /** @param {string} id */
  openStored(id) {
    const stored = this.store.load(id);
    if (stored?.work) this.#open(stored.work, stored);
    return Boolean(stored?.work);
  }

  /** @param {string} id */
  removeStored(id) {
    this.store.remove(id);
    if (this.stored?.id === id) this.openDraft(BLANK);
    else this.#tell("store");
  }

  save() {
    if (this.stored && this.store.isOvertaken(this.stored)) {
      this.stored = null;
      this.work.title = `${this.work.title.slice(0, 90)} (copy)`;
      notify("This work was also changed in another tab. Both versions are kept in My work.");
    }
    this.stored = this.store.save(this.work, this.stored);
    this.#tell("store");
  }

  /** Call it after a change to a text or an input. */
  changed() {
    this.save();
    this.#tell("change");
  }

  /** A setting is not worth storing a draft for, nor a second copy. */
  changedSetting() {
    if (this.stored && !this.store.isOvertaken(this.stored)) this.save();
    this.#tell("change");
  }

  /** A model that is shown is also the one that runs. @param {TextFile} file */
  show(file, runs = isModel(file.name)) {
    const isNewMain = runs && this.work.main !== file.name;
    this.shown = file;
    if (runs) this.work.main = file.name;
    this.#tell("files");
    if (isNewMain) this.changedSetting();
  }

  /** It replaces a file of the same name. @param {TextFile} file */
  add(file) {
    const {files} = this.work;
    const at = files.findIndex(({name}) => name === file.name);
    files[at < 0 ? files.length : at] = file;
    this.show(file);
    this.changed();
  }

  /** @param {TextFile} file @param {string} name */
  rename(file, name) {
    if (this.work.main === file.name) this.work.main = name;
    file.name = name;
    this.show(file);
    this.changed();
  }

  /** @param {TextFile} file */
  remove(file) {
    const {work} = this;
    work.files = work.files.filter((other) => other !== file);
    if (!work.files.length) work.files = workOf(BLANK).files;
    this.show(this.file(work.main) ?? work.files.find(({name}) => isModel(name)) ?? work.files[0], true);
    this.changed();
  }
}
