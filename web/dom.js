// Making elements. Text only ever becomes a text node, so a model's text cannot become markup.

/** @typedef {Record<string, string | number | boolean>} Attributes A false one is left out. */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (value !== false) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * An <svg> that scales as a whole.
 * @param {number} width
 * @param {number} height
 * @param {string} label
 * @param {Node[]} children
 * @param {Point} margin Room to the left of the origin, and above it.
 */
function canvas(width, height, label, children, [left, top] = [0, 0]) {
  const attributes = {
    viewBox: `${-left} ${-top} ${width + left} ${height + top}`,
    style: `--natural: ${width + left}`,
    role: "img",
    "aria-label": label,
  };
  return svg("svg", attributes, ...children);
}

/** @param {string} id @returns {any} */
function byId(id) {
  return document.getElementById(id);
}

/**
 * The length of an animation, which is 0 for a reader who has asked for less motion.
 * @param {number} milliseconds
 */
function motion(milliseconds) {
  return matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : milliseconds;
}
