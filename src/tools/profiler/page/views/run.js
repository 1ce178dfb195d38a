// SPDX-License-Identifier: MIT

// The Run tab, which shows the profiled command, the devices and drivers that it used, and how it
// ended.

import { profile } from "../data/profile.js";
import { addCard, facts, quantity } from "../widgets/elements.js";
import { addTable } from "../widgets/table.js";

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").Queued} queued
 */
function addQueues(parent, { devices, platforms, programs }) {
  const platformName = (/** @type {number} */ id) => platforms.find(({ platform }) => platform === id)?.name;
  addTable(addCard(parent, "queue-devices", `${profile.apis.queues} devices`), devices, [
    { name: "device", kind: "prose", value: (device) => device.name },
    { name: "platform", kind: "text", value: (device) => platformName(device.platform) },
    { name: "type", kind: "text", value: (device) => device.type },
    { name: "driver", kind: "text", value: (device) => device.driver_version },
    { name: "address bits", kind: "amount", value: (device) => device.address_bits },
    { name: "compute units", kind: "amount", value: (device) => device.compute_units },
  ]);
  addTable(addCard(parent, "builds", `${profile.apis.queues} programs`), programs, [
    { name: "program", kind: "index", value: (program) => program.program },
    { name: "build time", kind: "amount", unit: "ns", value: (program) => program.build_time_ns },
    { name: "call", kind: "text", value: (program) => program.call },
    { name: "result", kind: "text", value: (program) => (program.succeeded ? "built" : "failed") },
    { name: "options", kind: "prose", value: (program) => program.options },
  ], { sort: "-build time" });
}

/** @type {import("../main.js").View} */
export function showRun(parent) {
  const limit = profile.memory_limit;
  addCard(parent, "run", "The run").append(facts([
    ["Command", profile.command.join(" ")],
    ["Exit status", profile.exit_status?.toString()],
    ["Ended by signal", profile.signal?.toString()],
    ["Rows lost", quantity(profile.lost_rows)],
    ["A row for each", profile.per],
    ["Runs", profile.runs > 1 && quantity(profile.runs)],
    ["Replay passes", profile.replay_passes > 0 && quantity(profile.replay_passes)],
    ["Memory limit", limit && `${limit.gb_s.toFixed(1)} GB/s (${limit.source})`],
  ]));
  if (profile.contexts.length) {
    addTable(addCard(parent, "contexts", `${profile.apis.contexts} contexts`), profile.contexts, [
      { name: "context", kind: "index", value: (context) => context.context },
      { name: "process", kind: "index", value: (context) => context.process },
      { name: "API", kind: "text", value: (context) => context.api },
      { name: "device", kind: "prose", value: (context) => context.device },
      { name: "driver", kind: "prose", value: (context) => context.driver },
    ]);
  }
  if (profile.queued) addQueues(parent, profile.queued);
  return true;
}
