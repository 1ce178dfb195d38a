// SPDX-License-Identifier: MIT

// One track (a horizontal band) of the timeline, and its slices (the intervals shown in it). The
// slices are sorted and keep running sums, so what lies under one pixel is found in logarithmic
// time, be it one slice or a million.

/**
 * @typedef {object} Kind A category of the intervals (slices) on the timeline, such as kernels or
 *   waits.
 * @property {string} name The name in the legend, which also names the colour in report.css.
 * @property {(row: number) => string} title
 * @property {(row: number) => import("../address.js").Changes} [view] Returns the URL settings of
 *   the view that a click on the slice opens.
 * @property {boolean} [isUntimed] The slice has a start, but its length is not known.
 */

/**
 * Intervals that overlap on the timeline are shown on separate lines. One band of the timeline,
 * such as a queue, gets at most this many lines. Further overlapping intervals are put on its last
 * line, where they hide each other.
 */
export const MOST_LANES = 8;

/**
 * Returns the first index below `count` that passes the test, or `count` if none does.
 * @param {number} count
 * @param {(at: number) => boolean} test Must be false up to some index and true from there on, for
 *   this binary search.
 */
export function firstWhere(count, test) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** One line of the timeline. It holds slices (intervals of time) that do not overlap. */
export class Lane {
  /**
   * @param {Track} track
   * @param {number[]} slices The indexes of this line's intervals in the track's arrays, in the order of their starts.
   */
  constructor(track, slices) {
    this.track = track;
    this.slices = Int32Array.from(slices);
    this.starts = new Float64Array(slices.length);
    this.ends = new Float64Array(slices.length);
    let end = -Infinity;
    for (let at = 0; at < slices.length; at++) {
      const start = track.starts[slices[at]];
      this.starts[at] = Math.max(start, end);
      this.ends[at] = end = Math.max(start + track.durations[slices[at]], end);
    }

    /**
     * Running sums, with one entry for each kind of interval, such as "kernels". `times[i]` is the
     * summed length of this line's intervals of that kind before index i. So one subtraction gives
     * the time of all such intervals under a pixel. An interval counts for at least 1 ns, so that
     * one without a length is still visible.
     */
    this.timesBefore = [...track.usedKinds].map((kind) => {
      const times = new Float64Array(slices.length + 1);
      for (let at = 0; at < slices.length; at++) {
        const isOwn = track.kinds[slices[at]] === kind;
        times[at + 1] = times[at] + (isOwn ? Math.max(this.ends[at] - this.starts[at], 1) : 0);
      }
      return { kind, times };
    });
  }

  /** @param {number} at */
  slice(at) {
    const { kinds, rows, starts, durations } = this.track;
    const index = this.slices[at];
    return { kind: kinds[index], row: rows[index], start: starts[index], duration: durations[index] };
  }

  /**
   * Finds this line's intervals that overlap the time between `from` and `to`. They have the indexes
   * from `first` up to but excluding `end`.
   * @param {number} from
   * @param {number} to
   */
  within(from, to) {
    const { starts, ends } = this;
    return {
      first: firstWhere(ends.length, (at) => ends[at] > from || starts[at] >= from),
      end: firstWhere(starts.length, (at) => starts[at] >= to),
    };
  }

  /**
   * Returns how much of the time between `from` and `to`, from 0 to 1, this line of the timeline
   * spends on each kind of activity, such as kernels or waits. Kinds that do not occur are left out.
   * @param {number} from
   * @param {number} to
   */
  shares(from, to) {
    const { first, end } = this.within(from, to);
    if (first >= end) return [];
    return this.timesBefore.map(({ kind, times }) => {
      let time = times[end] - times[first];
      if (this.slice(first).kind === kind) time -= Math.max(from - this.starts[first], 0);
      if (this.slice(end - 1).kind === kind) time -= Math.max(this.ends[end - 1] - to, 0);
      return { kind, share: Math.min(time / (to - from), 1) };
    }).filter(({ share }) => share > 0);
  }
}

export class Track {
  /**
   * @param {string} name
   * @param {string} detail
   */
  constructor(name, detail = "") {
    this.name = name;
    this.detail = detail;
    this.starts = /** @type {number[]} */ ([]);
    this.durations = /** @type {number[]} */ ([]);
    this.kinds = /** @type {Kind[]} */ ([]);
    this.rows = /** @type {number[]} */ ([]);
    this.usedKinds = /** @type {Set<Kind>} */ (new Set());
    this.lanes = /** @type {Lane[]} */ ([]);
    this.isCrowded = false;
  }

  /**
   * @param {Kind} kind
   * @param {number} row The index, in its table, of the frame, draw or command that this interval
   *   of the timeline shows. It is later passed to kind.title() and kind.view().
   * @param {number | null} start The interval's start in ns. If it is null, nothing is added.
   * @param {number | null} duration
   */
  add(kind, row, start, duration) {
    if (start === null) return;
    this.starts.push(start);
    this.durations.push(duration ?? 0);
    this.kinds.push(kind);
    this.rows.push(row);
    this.usedKinds.add(kind);
  }

  /**
   * Distributes the added intervals over lines (`lanes`), each into the first line that is free at
   * its start.
   */
  finish() {
    const { starts, durations } = this;
    const lanes = /** @type {{end: number, slices: number[]}[]} */ ([]);
    for (const slice of starts.map((_, at) => at).sort((a, b) => starts[a] - starts[b])) {
      let at = 0;
      while (at < lanes.length && lanes[at].end > starts[slice]) at++;
      if (at === MOST_LANES) this.isCrowded = true;
      const lane = (lanes[Math.min(at, MOST_LANES - 1)] ??= { end: -Infinity, slices: [] });
      lane.slices.push(slice);
      lane.end = Math.max(lane.end, starts[slice] + durations[slice]);
    }
    this.lanes = lanes.map(({ slices }) => new Lane(this, slices));
    return this;
  }
}
