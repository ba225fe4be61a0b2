// Arithmetic on exact numbers, so that a total on the page is the one that the solver would give.

/**
 * Numerator and denominator; the denominator of an infinity is 0.
 * @param {Exact} x
 * @returns {bigint[]}
 */
function ratioOf(x) {
  if (x.endsWith("inf")) return [x === "inf" ? 1n : -1n, 0n];
  const [top, bottom = "1"] = x.split("/");
  return [BigInt(top), BigInt(bottom)];
}

/** @param {bigint} top @param {bigint} bottom @returns {Exact} */
function exactOf(top, bottom) {
  if (!bottom) return top < 0 ? "-inf" : "inf";
  let [divisor, rest] = [top < 0 ? -top : top, bottom];
  while (rest) [divisor, rest] = [rest, divisor % rest];
  return bottom === divisor ? `${top / divisor}` : `${top / divisor}/${bottom / divisor}`;
}

/** @param {Exact} x @param {Exact} y */
function add(x, y) {
  const [[a, b], [c, d]] = [x, y].map(ratioOf);
  return b || d ? exactOf(a * d + c * b, b * d) : x;
}

/** @param {Exact} x @param {Exact} y */
function multiply(x, y) {
  const [[a, b], [c, d]] = [x, y].map(ratioOf);
  return exactOf(a * c, b * d);
}

/** @param {Exact} x @param {Exact} y */
function isLess(x, y) {
  const [[a, b], [c, d]] = [x, y].map(ratioOf);
  return b || d ? a * d < c * b : a < c;
}

/**
 * The nearest double, also where numerator and denominator are too large for one.
 * @param {Exact | number} x
 */
function roughly(x) {
  if (typeof x === "number") return x;
  if (x.includes("…")) return 0;
  const [top, bottom] = ratioOf(x);
  const excess = BigInt(Math.max(0, bottom.toString(2).length - 500));
  return Number(top >> excess) / Number(bottom >> excess);
}

/** @type {{places?: number}} To how many places fractions are shown, if that was asked for. */
const rounding = {};

/**
 * Halves go away from zero, and only a number that was rounded keeps its trailing zeros.
 * @param {Exact} x A fraction.
 * @param {number} places
 */
function decimalOf(x, places) {
  const [top, bottom] = ratioOf(x);
  const scaled = (top < 0 ? -top : top) * 10n ** BigInt(places);
  const units = (2n * scaled + bottom) / (2n * bottom);
  const digits = `${units}`.padStart(places + 1, "0");
  const text = places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
  return (top < 0 && units ? "-" : "") + (scaled % bottom ? text : text.replace(/0+$/, ""));
}

/**
 * "16/7", or a decimal if the fraction is too long to take in.
 * @param {Exact} x
 */
function briefly(x) {
  if (rounding.places !== undefined && /^-?\d+\/\d+$/.test(x)) return decimalOf(x, rounding.places);
  return x.length <= (x.includes("/") ? 7 : 15)
    ? x.replace("inf", "∞")
    : `≈${Number(roughly(x).toPrecision(5))}`;
}

/**
 * Two decimals, or as many more as it takes to show that it is not 0.
 * @param {number} x
 */
function inDecimals(x) {
  const isNoise = Math.abs(x) < 1e-12;
  return isNoise ? "0.00" : Math.abs(x) < 0.01 ? `${Number(x.toPrecision(2))}` : x.toFixed(2);
}

/**
 * The total of a step and of all that follows it.
 * @param {Objective} objective
 * @param {Exact} step
 * @param {Exact} rest
 */
function combine(objective, step, rest) {
  if (objective.total === "product") return multiply(step, rest);
  if (objective.total === "max") return isLess(step, rest) ? rest : step;
  if (objective.total === "min") return isLess(step, rest) ? step : rest;
  return add(step, multiply(objective.discount, rest));
}

/**
 * Picks an index, each with its probability.
 * @param {Exact[]} probabilities
 */
function drawLot(probabilities) {
  const chances = probabilities.map(roughly);
  let lot = Math.random();
  const drawn = chances.findIndex((chance) => (lot -= chance) < 0);
  return drawn < 0 ? chances.indexOf(Math.max(...chances)) : drawn;
}

/**
 * A short fraction, or two decimals.
 * @param {Exact} x
 */
function tersely(x) {
  return briefly(x) === x ? x : `≈${inDecimals(roughly(x))}`;
}
