// SPDX-License-Identifier: MIT

// Whatever comes from the program reaches the page through textContent only.

"use strict";

const ROWS_ON_PAGE = 25;
const FIRST_GRAPHS = 6;
const SCALES = {
  ns: [" ns", " µs", " ms", " s"],
  us: [" µs", " ms", " s"],
  bytes: [" B", " kB", " MB", " GB"],
  hz: [" Hz", " kHz", " MHz", " GHz"],
  percent: ["%"],
};
const COUNT_SCALE = ["", " k", " M", " G", " T"];

const byId = (id) => document.getElementById(id);
const whole = (value) => value.toLocaleString("en-US");
const profile = JSON.parse(document.querySelector("script.profile").textContent);

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function scaled(value, unit) {
  if (value === null || Number.isNaN(value)) return "–";
  if (value === 0) return "0";
  const suffixes = SCALES[unit] ?? COUNT_SCALE;
  let step = 0;
  for (; Math.abs(value) >= 999.5 && step + 1 < suffixes.length; step++) value /= 1000;
  return Number(value.toPrecision(3)) + suffixes[step];
}

// Counts stay exact in a table.
function cellText(value, unit) {
  return Number.isInteger(value) && !(unit in SCALES) ? whole(value) : scaled(value, unit);
}

// Turns the blocks of one kind into an array for each column. A text column
// holds indices into table.texts.
function readTable(kind, fixedColumns) {
  const columns = [...fixedColumns, ...profile.metrics.map((metric) => ({ ...metric }))];
  const indexOfText = new Map();
  const blocks = [...document.querySelectorAll(`script.${kind}`)].map((script) => {
    const block = JSON.parse(script.textContent);
    script.remove();
    const indices = block.texts.map((text) => {
      if (!indexOfText.has(text)) indexOfText.set(text, indexOfText.size);
      return indexOfText.get(text);
    });
    return columns.map((column, first) => {
      const values = new Float64Array(block.cells.length / columns.length);
      for (let row = 0; row < values.length; row++) {
        const cell = block.cells[row * columns.length + first];
        values[row] = column.isText ? indices[cell] : cell ?? NaN;
      }
      return values;
    });
  });

  const length = blocks.reduce((sum, block) => sum + block[0].length, 0);
  columns.forEach((column, index) => {
    column.values = new Float64Array(length);
    let offset = 0;
    for (const block of blocks) {
      column.values.set(block[index], offset);
      offset += block[index].length;
      block[index] = null;
    }
  });
  const find = (name) => columns.find((column) => column.name === name);
  return { columns, length, find, texts: [...indexOfText.keys()] };
}

// In the order in which html.c writes them.
const commonColumns = () => [{ name: "frame" }, { name: "context" }, { name: "status", isText: true }];
const frames = readTable("frames", [
  ...commonColumns(),
  { name: "draws" },
  { name: "frame time", unit: "ns", description: "From one swap to the next." },
]);
const rows = profile.per === "frame" ? frames : readTable("rows", [
  ...commonColumns(),
  { name: "pass" },
  { name: profile.per === "draw" ? "draw" : "draws" },
  { name: "program" },
  ...["call", "label", "group", "framebuffer"].map((name) => ({ name, isText: true })),
]);

function showOverview() {
  const summary = profile.summary;
  document.title = byId("title").textContent = profile.command.join(" ");
  byId("simulated").hidden = !profile.simulated;
  byId("about").textContent = [
    profile.device,
    profile.driver,
    `${whole(summary.frames)} frames`,
    `${whole(summary.rows)} rows, one per ${profile.per}`,
    ...(profile.replay_passes > 1 ? [`${profile.replay_passes} replay passes`] : []),
  ].join(" · ");

  byId("bottleneck").textContent = summary.verdict.bottleneck;
  byId("reason").textContent = summary.verdict.reason;
  for (const figure of summary.verdict.figures) add(byId("figures"), "li", figure);

  showList("percentiles", [
    { name: profile.replay_passes ? "apitrace's swaps" : "swap to swap", ...summary.frame_time_ns },
    { name: "GPU time", ...summary.gpu_time_ns },
  ], [
    ["", "text", (times) => times.name],
    ...["p50", "p90", "p99", "max"].map((key) => [key, "", (times) => scaled(times[key], "ns")]),
  ]);

  const warn = (text) => add(byId("warnings"), "li", text);
  for (const flag of summary.flagged) warn(`${whole(flag.rows)} rows: ${flag.status}. ${flag.explanation}`);
  if (summary.unread_rows) warn(`${whole(summary.unread_rows)} rows were unread when the program ended.`);
  if (rows.length < summary.rows) {
    warn(`The table holds the ${whole(rows.length)} costliest rows. A .csv or .json file holds all.`);
  }
}

class RowTable {
  constructor() {
    const isBlank = (column) => column.isText && column.values.every((text) => !rows.texts[text]);
    const hidden = profile.contexts.length > 1 ? [] : ["context"];
    const status = rows.find("status");
    this.columns = rows.columns.filter(
      (column) => column !== status && !hidden.includes(column.name) && !isBlank(column));
    this.columns.push(status);

    const heading = add(add(byId("rows"), "thead"), "tr");
    for (const column of this.columns) {
      column.heading = add(heading, "th", "", column.isText ? "text" : "");
      column.heading.title = column.description ?? "";
      add(column.heading, "button", column.name);
      column.heading.onclick = () =>
        this.sort(column, column === this.sortedBy ? !this.descending : Boolean(column.unit));
    }
    this.body = add(byId("rows"), "tbody");

    byId("rows-title").textContent = { frame: "Frames", pass: "Passes", draw: "Draws" }[profile.per];
    byId("frame-filter").oninput = byId("text-filter").oninput = () => this.filter();
    byId("previous").onclick = () => this.show(this.first - ROWS_ON_PAGE);
    byId("next").onclick = () => this.show(this.first + ROWS_ON_PAGE);
    this.sort(rows.find(profile.summary.ranked_by), true);
  }

  sort(column, descending) {
    this.sortedBy?.heading.removeAttribute("aria-sort");
    column.heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    this.sortedBy = column;
    this.descending = descending;

    let values = column.values;
    if (column.isText) {
      const inOrder = [...rows.texts].sort(new Intl.Collator("en", { numeric: true }).compare);
      const rankOf = new Map(inOrder.map((text, rank) => [text, rank]));
      values = values.map((text) => rankOf.get(rows.texts[text]));
    }
    // Rows without a value go last either way.
    const keys = values.map((value) => (Number.isNaN(value) ? Number.MAX_VALUE : descending ? -value : value));
    this.order = new Uint32Array(rows.length).map((_, row) => row).sort((a, b) => keys[a] - keys[b] || a - b);
    this.filter();
  }

  filter() {
    const frame = byId("frame-filter").valueAsNumber;
    const wanted = byId("text-filter").value.toLowerCase();
    const textMatches = rows.texts.map((text) => text.toLowerCase().includes(wanted));
    const textColumns = this.columns.filter((column) => column.isText);
    const frameOf = rows.find("frame").values;
    this.shown = this.order.filter((row) =>
      (Number.isNaN(frame) || frameOf[row] === frame) &&
      (!wanted || textColumns.some((column) => textMatches[column.values[row]])));
    this.show(0);
  }

  show(first) {
    this.first = first;
    const page = this.shown.subarray(first, first + ROWS_ON_PAGE);
    this.body.replaceChildren();
    for (const row of page) {
      const isExact = rows.texts[rows.find("status").values[row]] === "exact";
      const line = add(this.body, "tr", "", isExact ? "" : "flagged");
      for (const column of this.columns) {
        const value = column.values[row];
        if (column.isText) add(line, "td", rows.texts[value], "text").title = rows.texts[value];
        else if (column.unit) add(line, "td", cellText(value, column.unit)).title = `${value} ${column.unit}`;
        else add(line, "td", value);
      }
    }
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + page.length >= this.shown.length;
    byId("position").textContent = page.length
      ? `${whole(first + 1)} to ${whole(first + page.length)} of ${whole(this.shown.length)}`
      : "No rows";
  }
}

const graphs = [];

function zoomTogether(low, high) {
  for (const graph of graphs) graph.updateOptions({ dateWindow: [low, high] });
}

function addGraph(column, table) {
  const box = add(byId("graphs"), "div", "", "graph");
  const heading = add(box, "div", "", "heading");
  add(heading, "h3", column.name).title = column.description ?? "";
  const reading = add(heading, "span", "", "reading");

  const points = Array.from(frames.find("frame").values, (frame, row) =>
    [frame, Number.isNaN(column.values[row]) ? null : column.values[row]]);
  graphs.push(new Dygraph(add(box, "div", "", "plot"), points, {
    labels: ["frame", "value"],
    legend: "never",
    color: "#6a4bc4",
    fillGraph: true,
    includeZero: true,
    drawPoints: points.length <= 60,
    xRangePad: 4,
    dateWindow: graphs[0]?.xAxisRange(),
    gridLineColor: "#e4e4ea",
    axisLineColor: "#b4b4c0",
    axes: {
      x: { drawGrid: false, axisLabelFormatter: (frame) => (Number.isInteger(frame) ? String(frame) : "") },
      y: { axisLabelWidth: 56, pixelsPerLabel: 26, axisLabelFormatter: (value) => scaled(value, column.unit) },
    },
    zoomCallback: zoomTogether,
    highlightCallback: (_, frame, [point]) => {
      reading.textContent = `frame ${frame}: ${cellText(point.yval, column.unit)}`;
    },
    unhighlightCallback: () => { reading.textContent = ""; },
    clickCallback: (_, frame) => {
      byId("frame-filter").value = frame;
      table.filter();
    },
  }));
}

function showGraphs(table) {
  const columns = frames.columns.filter((column) =>
    column.unit && column.name !== "frame_time" && column.values.some((value) => !Number.isNaN(value)));
  columns.slice(0, FIRST_GRAPHS).forEach((column) => addGraph(column, table));

  const menu = byId("add-graph");
  for (const column of columns.slice(FIRST_GRAPHS)) add(menu, "option", column.name);
  menu.parentElement.hidden = columns.length <= FIRST_GRAPHS;
  menu.onchange = () => {
    addGraph(frames.find(menu.value), table);
    menu.selectedOptions[0].remove();
    menu.value = "";
  };
}

// Each column is [heading, class, function from an item to its text].
function showList(id, items, columns) {
  const table = byId(id);
  table.closest("section").hidden = !items.length;
  const heading = add(add(table, "thead"), "tr");
  for (const [name, className] of columns) add(heading, "th", name, className);
  const body = add(table, "tbody");
  for (const item of items) {
    const line = add(body, "tr");
    for (const [, className, text] of columns) add(line, "td", text(item) ?? "–", className);
  }
}

function showLists() {
  const summary = profile.summary;
  const field = (key, className = "") => [key.replace("_", " "), className, (item) => item[key]];
  const cost = [
    ["share", "", (spot) => scaled(spot.percent, "percent")],
    [`mean ${summary.ranked_by}`, "", (spot) => scaled(spot.mean, frames.find(summary.ranked_by).unit)],
    ...["frames", "worst_frame", "context", "pass"].map((key) => field(key)),
  ];
  showList("passes", summary.costliest_passes, [...cost, field("framebuffer"), field("name", "text")]);
  showList("draws", summary.costliest_draws,
    [...cost, field("draw"), field("program"), field("call", "text"), field("name", "text")]);
  showList("shaders", profile.shaders, [
    field("context"), field("program"), field("label", "text"), field("stage", "text"),
    ["SIMD width", "", (shader) => shader.simd_width],
    field("instructions"), field("spills"), field("message", "prose"),
  ]);
  showList("metrics", profile.metrics, [
    field("name", "text"),
    ["mean for a frame", "", (metric) => scaled(summary.per_frame[metric.name], metric.unit)],
    field("unit", "text"),
    ["from", "text", (metric) => metric.providers.join(", ")],
    ["meaning", "prose", (metric) => metric.description],
  ]);
}

showOverview();
showLists();
showGraphs(new RowTable());
