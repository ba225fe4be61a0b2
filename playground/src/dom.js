// Making elements. Text only ever becomes a text node, so a model's text cannot become markup.

/** @typedef {Record<string, string | number | boolean | ((event: any) => unknown)>} Attributes */

/**
 * A false attribute is left out, and a function is a listener.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", {type: "button", click: () => click(), ...attributes}, label);
}

/**
 * Text in which `this` is code and **this** is bold, as in ormsc's messages and help.
 * @param {string} text
 */
export function prose(text) {
  return text
    .split(/(`[^`\n]+`|\*\*[^*`\n]+\*\*)/)
    .map((part, i) =>
      i % 2 === 0
        ? part
        : part[0] === "`"
          ? html("code", {}, part.slice(1, -1))
          : html("strong", {}, part.slice(2, -2)),
    );
}

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], {type: "application/octet-stream"}));
  html("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
