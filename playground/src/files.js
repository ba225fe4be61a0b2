// The work's files: their tabs, the File menu, and what is dropped on the page.
import {zipSync} from "fflate";
import {button, byId, download, html, prose} from "./dom.js";
import {isSealed} from "./handout.js";
import {isTooLargeToStore} from "./store.js";
import {ask, askName, menu, notify, Tabs} from "./widgets.js";
import {freeName, hasRoomForFile, isFileName, isModel, plainLines, stemOf} from "./work.js";

/** @import {Workspace} from "./workspace.js" */

const LARGEST_FILE_MB = 32;
const TOO_MANY = "This work has as many files as it can hold.";

/** In the encodings that ormsc reads. Null if it is no text. @param {Uint8Array} bytes */
function decoded(bytes) {
  const [first, second] = bytes;
  const wide =
    first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : null;
  let text;
  try {
    text = new TextDecoder(wide ?? "utf-8", {fatal: true}).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  return text.includes("\0") ? null : plainLines(text);
}

export class FileControls {
  /** @param {Workspace} workspace @param {() => void} run */
  constructor(workspace, run) {
    this.workspace = workspace;
    this.run = run;
    this.tabs = new Tabs(byId("file-tabs"), (name) =>
      workspace.show(workspace.file(name) ?? workspace.shown),
    );
    workspace.on(["files"], () => this.#showFiles());
    workspace.on(["files", "store"], () => this.#showSaving());
    const picker = /** @type {HTMLInputElement} */ (byId("picker"));
    picker.onchange = () => this.take([...(picker.files ?? [])]).then(() => (picker.value = ""));
    byId("file-menus").append(
      menu("File", [
        {label: "New file", act: () => this.create()},
        {label: "Add files from this computer", act: () => picker.click()},
        null,
        {label: "Download this file", keys: "Ctrl+S", act: () => this.download()},
        {label: "Download all, as a zip", act: () => this.downloadAll()},
        null,
        {label: "Rename this file", act: () => this.rename()},
        {label: "Delete this file", act: () => this.remove()},
      ]),
    );
    byId("title").onclick = () => this.retitle();
    this.#acceptDrops();
  }

  #acceptDrops() {
    /** @param {DragEvent} event @param {boolean} isOver */
    const follow = (event, isOver) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").hidden = !isOver;
    };
    addEventListener("dragover", (event) => follow(event, true));
    byId("drop").addEventListener("dragleave", (event) => follow(event, false));
    addEventListener("drop", (event) => {
      follow(event, false);
      this.take([...(event.dataTransfer?.files ?? [])]);
    });
  }

  #showFiles() {
    const {workspace} = this;
    const {work, shown} = workspace;
    this.tabs.show(
      work.files.map(({name}) => [name, name]),
      shown.name,
    );
    const remark = byId("file-remark");
    remark.hidden = shown.name === work.main;
    const use = isSealed(shown)
      ? "These are sealed tests, for **Marks**. "
      : isModel(shown.name)
        ? ""
        : `A model gets this data with \`read("${shown.name}")\`. `;
    const solve = () => (workspace.show(shown, true), this.run());
    remark.replaceChildren(html("p", {}, ...prose(`${use}Run solves \`${work.main}\`.`)));
    if (isModel(shown.name)) remark.append(button("Run this file instead", solve));
    else if (/\.(csv|tsv|nfg|efg)$/i.test(shown.name)) remark.append(button("Solve it as a game", solve));
  }

  #showSaving() {
    const {work, stored, store} = this.workspace;
    const isUnsaved = stored !== null && store.unsaved.has(stored.id);
    const large = work.files.find(isTooLargeToStore);
    byId("title").textContent = work.title;
    document.title = `${work.title} · ormsc playground`;
    byId("saving").className = isUnsaved || large ? "warning" : "";
    byId("saving").textContent = isUnsaved
      ? "This browser will not save it: download it, or share a link"
      : !stored
        ? "Your changes will be saved"
        : large
          ? `Saved, but for ${large.name}, which is too large`
          : "Saved in this browser";
  }

  /** @param {string} title @param {string} offer @param {string} [own] a name that is not counted as taken */
  async #askFileName(title, offer, own) {
    /** @param {string} name */
    const whole = (name) => (!name || name.includes(".") ? name : `${name}.orms`);
    const name = await askName(title, offer, (name) =>
      !isFileName(whole(name))
        ? 'A file needs a name, without /, \\ or ".'
        : whole(name) !== own && this.workspace.file(whole(name))
          ? `There is already a file called ${whole(name)}.`
          : "",
    );
    return name && whole(name);
  }

  async create() {
    const {files} = this.workspace.work;
    if (!hasRoomForFile(files)) return notify(TOO_MANY);
    const name = await this.#askFileName("New file", freeName("model.orms", files));
    if (name) this.workspace.add({name, text: ""});
  }

  async rename() {
    const file = this.workspace.shown;
    const name = await this.#askFileName("Rename this file", file.name, file.name);
    if (name) this.workspace.rename(file, name);
  }

  async retitle() {
    const {work} = this.workspace;
    const title = await askName("Rename this work", work.title, (name) => (name ? "" : "It needs a name."));
    if (!title) return;
    work.title = title;
    this.workspace.save();
  }

  async remove() {
    const file = this.workspace.shown;
    const warning = html("p", {}, "This cannot be undone.");
    if ((await ask(`Delete ${file.name}?`, [warning], ["Keep it", "Delete"])) === "Delete")
      this.workspace.remove(file);
  }

  download() {
    download(this.workspace.shown.name, this.workspace.shown.text);
  }

  downloadAll() {
    const {files, main} = this.workspace.work;
    const entries = files.map(({name, text}) => [name, new TextEncoder().encode(text)]);
    download(`${stemOf(main)}.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
  }

  /** @param {File[]} files */
  async take(files) {
    const objections = [];
    for (const file of files) objections.push(await this.#takeOne(file));
    if (objections.some(Boolean)) notify(objections.filter(Boolean).join(" "));
  }

  /** Gives the reason, if it cannot be taken. @param {File} file */
  async #takeOne(file) {
    const {workspace} = this;
    let {name} = file;
    if (!isFileName(name)) return `Give ${name} a shorter or plainer name first.`;
    if (file.size > LARGEST_FILE_MB << 20) return `${name} is larger than ${LARGEST_FILE_MB} MB.`;
    if (!hasRoomForFile(workspace.work.files)) return TOO_MANY;
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return `${name} cannot be read. If it is a folder, add the files in it.`;
    const text = decoded(new Uint8Array(bytes));
    if (text === null) return `${name} is not a text file. Save a workbook as CSV first, and unpack a zip.`;
    const old = workspace.file(name);
    if (old?.text && old.text !== text) {
      const choice = await ask(`This work already has a ${name}`, [], ["Keep both", "Replace it", "Cancel"]);
      if (choice === "Keep both") name = freeName(name, workspace.work.files);
      else if (choice !== "Replace it") return "";
    }
    workspace.add({name, text});
    return "";
  }
}
