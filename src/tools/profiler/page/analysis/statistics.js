// SPDX-License-Identifier: MIT

// Percentiles and means over frames, computed in the same way as in crocus-perf's own analysis.

import { frames } from "../data/profile.js";

/** @typedef {import("../data/types").Metric} Metric */

/** @param {(number | null)[]} values */
export const sum = (values) => values.reduce((/** @type {number} */ total, value) => total + (value ?? 0), 0);

/** @param {(number | null)[]} values */
export const sortedValues = (values) => Float64Array.from(values.filter((value) => value !== null), Number).sort();

/**
 * Returns a percentile by the nearest-rank method, or null if there are no values.
 * @param {Float64Array} sorted
 * @param {number} percent
 * @returns {number | null}
 */
export function percentile(sorted, percent) {
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? null;
}

/** @type {Record<string, (a: number, b: number) => number>} */
const OPERATIONS = {
  ADD: (a, b) => a + b,
  SUB: (a, b) => a - b,
  MUL: (a, b) => a * b,
  DIV: (a, b) => (b ? a / b : 0),
  MIN: Math.min,
  MAX: Math.max,
};

/**
 * @param {string[]} tokens An equation in reverse Polish notation.
 * @param {Map<string, number>} inputs The number to use for each token that names a measured count,
 *   such as "#0".
 */
function evaluate(tokens, inputs) {
  /** @type {number[]} */
  const stack = [];
  for (const token of tokens) {
    const operation = OPERATIONS[token.slice(1)];
    if (token === "NDIV") {
      const [a, b] = stack.splice(-2);
      stack.push(b && Number.isFinite(b) ? a / b : NaN);
    } else if (operation) {
      const operands = stack.splice(-2);
      const [a, b] = token === "UDIV" ? operands.map(Math.floor) : operands;
      stack.push(token[0] === "U" ? Math.max(0, Math.floor(operation(a, b))) : operation(a, b));
    } else {
      stack.push(inputs.get(token) ?? Number(token));
    }
  }
  return Number.isFinite(stack[0]) ? stack[0] : null;
}

/**
 * @param {string} equation
 * @param {number[]} frameRows
 */
function completeInputs(equation, frameRows) {
  const tokens = equation.trim().split(/\s+/);
  const used = tokens.filter((token) => "#@".includes(token[0])).map((token) => Number(token.slice(1)));
  /** @type {number[][]} */
  const complete = frameRows
    .map(frames.column("inputs"))
    .filter((inputs) => used.every((index) => inputs && inputs[index] !== null));
  return { tokens, used, complete };
}

/**
 * @param {string} equation
 * @param {number[]} frameRows
 */
function fromSummedInputs(equation, frameRows) {
  const { tokens, used, complete } = completeInputs(equation, frameRows);
  if (!complete.length) return null;
  const operands = new Map();
  for (const index of new Set(used)) {
    const total = sum(complete.map((inputs) => inputs[index]));
    operands.set(`#${index}`, total).set(`@${index}`, total / complete.length);
  }
  return evaluate(tokens, operands);
}

/**
 * Returns one value of the metric for the frames with the indexes `frameRows`, or null if none of
 * them has a value. For a count, this is the mean per frame. For a ratio, it is the ratio over all
 * of those frames together.
 * @param {Metric} metric
 * @param {number[]} frameRows
 * @returns {number | null}
 */
export function meanForFrame(metric, frameRows) {
  if (metric.equation) {
    const value = fromSummedInputs(metric.equation, frameRows);
    return value !== null && metric.unit === "percent" ? Math.min(Math.max(value, 0), 100) : value;
  }
  const valueOf = frames.column(`values.${metric.name}`);
  const weightOf = metric.weight ? frames.column(`values.${metric.weight}`) : () => 1;
  const known = frameRows.filter((row) => valueOf(row) !== null);
  const weight = sum(known.map(weightOf));
  return weight > 0 ? sum(known.map((row) => valueOf(row) * weightOf(row))) / weight : null;
}

/**
 * Whether the metric is a ratio whose dividend and divisor the profile lacks. Its value over
 * several frames is then only the mean of the frames' ratios.
 * @param {Metric} metric
 */
export const isAveraged = (metric) => !metric.additive && !metric.equation;

/**
 * Returns how many of the frames are left out of the metric's mean. A frame is left out if it has
 * no value for the metric or, if the metric is computed by an equation, for one of the counts that
 * the equation reads.
 * @param {Metric} metric
 * @param {number[]} frameRows
 */
export function framesWithout(metric, frameRows) {
  if (metric.equation) return frameRows.length - completeInputs(metric.equation, frameRows).complete.length;
  return frameRows.map(frames.column(`values.${metric.name}`)).filter((value) => value === null).length;
}
