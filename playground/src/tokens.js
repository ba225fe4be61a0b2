// Highlighting, by the TextMate grammar that the desktop editors use. No token spans two lines.

/**
 * `classes[0]` is for the whole match, and the others are for its groups.
 * @typedef {{pattern: string, classes: (string | null)[]}} Rule
 * @typedef {{from: number, to: number, name: string}} Token
 */

/** A longer line is data rather than something to read. */
const LONGEST_LINE = 2000;

/** @param {Rule[]} grammar @returns {(line: string) => Token[]} */
export function tokenizer(grammar) {
  const rules = grammar.map(({pattern, classes}) => ({regex: new RegExp(pattern, "yd"), classes}));
  const word = /[\p{L}\p{N}_]+|[^]/uy;
  return (line) => {
    /** @type {Token[]} */
    const tokens = [];
    for (let at = 0; at < Math.min(line.length, LONGEST_LINE);) {
      word.lastIndex = at;
      let end = at + (word.exec(line)?.[0].length ?? 1);
      for (const {regex, classes} of rules) {
        regex.lastIndex = at;
        const match = regex.exec(line);
        // JavaScript's \b takes a letter such as é for the end of a word.
        if (!match?.indices || (match[0].length < end - at && !/^\d/.test(match[0]))) continue;
        classes.forEach((name, group) => {
          const span = match.indices?.[group];
          if (name && span) tokens.push({from: span[0], to: span[1], name});
        });
        end = regex.lastIndex;
        break;
      }
      at = end;
    }
    return tokens;
  };
}

/**
 * All of the text, in pieces that each have a class or none.
 * @param {(line: string) => Token[]} tokensOf
 * @param {string} text
 */
export function highlightedPieces(tokensOf, text) {
  /** @type {{text: string, name?: string}[]} */
  const pieces = [];
  for (const line of text.split(/(?<=\n)/)) {
    let at = 0;
    for (const {from, to, name} of tokensOf(line.trimEnd())) {
      pieces.push({text: line.slice(at, from)}, {text: line.slice(from, to), name});
      at = to;
    }
    pieces.push({text: line.slice(at)});
  }
  return pieces;
}
