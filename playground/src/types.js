// The shapes that the modules share.

/** @typedef {{name: string, text: string}} TextFile */

/** @typedef {"answer" | "play" | "graph" | "simulate" | "marks"} ViewName */

/**
 * Files that belong together, and how they are run. It is what is stored, and what a link holds.
 * @typedef {object} Work
 * @property {string} title
 * @property {TextFile[]} files at least one, with distinct names
 * @property {string} main the name of the file that runs
 * @property {ViewName} view
 * @property {Record<string, string>} inputs expressions for params
 * @property {Record<string, string>} settings by the names of settings.js; a ticked box is "on"
 */

/** @typedef {Partial<Work> & {title: string, files: TextFile[]}} Sample What the build makes of an example. */

/**
 * One call of the engine: see wasm/engine.js.
 * @typedef {object} Call
 * @property {string} name
 * @property {string} [path]
 * @property {string} [text]
 * @property {import("../../wasm/engine.js").Options} [options]
 * @property {TextFile[]} [files] what the engine may read from now on
 * @property {boolean} [draws] the result, in DOT, is also to be laid out
 * @property {number} [room] the most characters of results that are wanted
 */

/**
 * @typedef {object} Output
 * @property {"result" | "warning" | "error" | "statistics" | "progress"} role
 * @property {string | null} [kind]
 * @property {string | null} [value]
 * @property {string | null} [text]
 * @property {string | null} [json]
 * @property {boolean} [stands_apart]
 * @property {{file: string | null, line: number, column: number} | null} [place]
 * @property {import("./layout_graph.js").Drawing} [drawing]
 * @property {boolean} [isCut] there was no room for more
 */

/** @typedef {{anchor: string, title: string, html: string}} Section */
/** @typedef {{name: string, title: string, group: string, summary: string, sections: Section[]}} ManualPage */
/** @typedef {{topic: string, title: string, summary: string, path: string}} Example */

/**
 * What the build puts into the page.
 * @typedef {object} Content
 * @property {import("./tokens.js").Rule[]} grammar
 * @property {TextFile[]} library examples/ and stdlib/, by their paths
 * @property {Example[]} examples
 * @property {Section[]} tutorial
 * @property {ManualPage[]} manual
 * @property {Record<number, Sample>} samples what the buttons of the tutorial and the manual open; a handout lacks some
 * @property {string[]} methods
 * @property {string} worker its script
 * @property {string} themeListener the script of theme_listener.js
 */

/**
 * All that comes from examples/. It is added to the Content, but not in a handout, since it has solutions.
 * @typedef {{files: TextFile[], listed: Example[], samples: Record<number, Sample>}} Examples
 */

export {};
