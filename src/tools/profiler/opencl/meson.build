# SPDX-License-Identifier: MIT

tools_sources += files(
  'analyse.c',
  'command.c',
  'coverage.c',
  'device_clock.c',
  'from_json.c',
  'from_spool.c',
  'kernel_totals.c',
  'scratch.c',
  'source.c',
  'summary.c',
  'timeline.c',
  'tracks.c',
  'verdict.c',
  'work_groups.c',
)
