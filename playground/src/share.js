// Making a link, and opening the one in the address.
import {html} from "./dom.js";
import {readFragment, writeFragment} from "./link.js";
import {ask, notify} from "./widgets.js";
import {NewerVersionError} from "./work.js";

/** @import {Workspace} from "./workspace.js" */

/** Mail and chat programs may cut a longer link. */
const LONG_LINK = 8000;

/** @param {Workspace} workspace */
export async function share({work}) {
  const fragment = await writeFragment(work);
  if (!fragment)
    return notify("This work is too large for a link. Download its files from the File menu instead.");
  const link = location.href.replace(/#.*/s, "") + fragment;
  const input = html("input", {readonly: true, value: link});
  input.onfocus = () => input.select();
  const remarks = ["The link itself holds all the files, as they are now. Nothing is sent to a server."];
  if (!location.protocol.startsWith("http"))
    remarks.push(
      "This playground is not on a website. Others must put the part from # on after the address of their own.",
    );
  if (link.length > LONG_LINK) remarks.push("It is a long link, which some mail and chat programs will cut.");
  const outcome = html("p", {role: "status"});
  const copy = async () => {
    input.select();
    // The older way also works in a frame, and without https.
    outcome.textContent = document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy it.";
  };
  const body = [
    ...remarks.map((text) => html("p", {}, text)),
    html("label", {class: "field"}, "Link", input),
    outcome,
  ];
  await ask("Share this work", body, ["Copy the link", "Close"], (choice) => choice === "Close" || !copy());
}

/** Gives the reason if the link cannot be opened. @param {Workspace} workspace @param {string} fragment */
export async function openLink(workspace, fragment) {
  let work;
  try {
    work = await readFragment(fragment);
  } catch (error) {
    return error instanceof NewerVersionError
      ? "This link was made by a newer playground, and needs one to open it."
      : "This link is damaged, perhaps cut short when it was copied. Ask for it again.";
  }
  workspace.openDraft(work);
  return "";
}
