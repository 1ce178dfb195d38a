// SPDX-License-Identifier: MIT

// The members of a profile that the page reads. docs/profile-files.md says
// what they mean.

export interface Metric {
  name: string;
  display_name: string;
  unit: string;
  description: string;
  additive: boolean;
  providers: string[];
  origin: "counted" | "measured" | "modelled" | "unverified";
  equation: string | null;
  weight: string | null;
  group: string;
  raw: boolean;
}

export interface Program {
  context: number;
  program: number;
  label: string;
  key: string | null;
  sources: { stage: string; text: string }[];
}

export interface Shader {
  context: number;
  program: number;
  label: string;
  stage: string | null;
  simd_width: number | null;
  instructions: number | null;
  spills: number | null;
  fills: number | null;
  message: string;
  key?: string;
}

export interface Draw {
  context: number;
  call: string;
  named_vertices: number;
  program_id: number | null;
  pass_id: number | null;
  group_id: number | null;
  state: number | null;
  experiment:
    | { left_out: string }
    | { geometry: number; sampler: number; fragment: number; speaks_for: number | null }
    | null;
}

export interface Flag {
  status: string;
  rows: number;
  explanation: string;
}

export interface Kernel {
  id: number;
  missing_rows: number;
  name: string;
  program: number | null;
  count: number;
  total_ns: number;
  mean_ns: number | null;
  max_ns: number | null;
  share: number | null;
  queue_ns: number;
  host_ns: number;
  global_size: number[] | null;
  local_size: number[] | null;
  local_memory: number | null;
  private_memory: number | null;
  max_work_group: number | null;
  preferred_multiple: number | null;
  advice: string | null;
}

export interface Transfer {
  direction: string;
  missing_rows: number;
  count: number;
  bytes: number;
  total_ns: number;
  bytes_per_second: number | null;
}

export interface Device {
  device: number;
  platform: number;
  name: string;
  type: string;
  driver_version: string;
  address_bits: number;
  compute_units: number;
  commands: number;
  busy_ns: number;
  busy_share: number | null;
}

export interface Build {
  program: number;
  thread: number | null;
  call: string;
  start_ns: number | null;
  build_time_ns: number | null;
  options: string | null;
  source: string | null;
  same_source_as: number | null;
  succeeded: boolean;
}

export interface Queued {
  platforms: { platform: number; name: string; vendor: string; version: string }[];
  devices: Device[];
  queues: { queue: number; device: number; process: number; out_of_order: boolean }[];
  programs: Build[];
  kernels: Kernel[];
  transfers: Transfer[];
  metrics: { name: string; unit: string; description: string }[];
  flagged: Flag[];
  commands: number;
  waits: number;
  wait_ns: number;
  span_ns: number;
  time_ns: Record<string, number>;
  verdict: { bottleneck: string; reason: string; notes?: { text: string }[]; culprit?: { text: string } | null };
}

export type Sums = Record<string, number>;

export interface Rules {
  parts: string[];
  findings: {
    largest: string | null; bottleneck: string; reason: string; conditions: { least: number; weights: Sums }[];
  }[];
  notes: {
    before: string; after: string | null; decimals: number; least: number; dividend: Sums; divisor: Sums;
    caution: boolean;
  }[];
}

export interface Profile {
  command: string[];
  device: string;
  driver: string;
  simulated: boolean;
  per: "frame" | "pass" | "draw";
  replay_passes: number;
  runs: number;
  exit_status: number | null;
  signal: number | null;
  lost_rows: number;
  problems: string[];
  warnings: string[];
  known_faults: string[];
  notes: string[];
  sources_left_out: boolean;
  memory_limit: { gb_s: number; source: string } | null;
  metrics: Metric[];
  contexts: { context: number; process: number; api: string; device: string; driver: string }[];
  shaders: Shader[];
  programs: Program[];
  passes: { context: number; framebuffer: number | null; label: string }[];
  groups: { group: string }[];
  draws: Draw[];
  states: Record<string, unknown>[];
  advice: { causes: Record<string, string> };
  apis: { contexts: string; queues: string };
  rules: {
    frames: Rules; queues?: Rules; start_up: Sums; start_up_note: string; stages_title: string;
    advised_kernels: number[]; sides: Record<string, string>; cause_note: string; times_note: string;
    idle_reasons: { name: string; text: string }[];
  };
  summary: { ranked_by: string; flagged: Flag[]; verdict: object | null };
  queued?: Queued;
}
