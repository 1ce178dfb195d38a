# SPDX-License-Identifier: MIT

tools_sources += files(
  'cursor.c',
  'deliver.c',
  'inputs.c',
  'json_values.c',
  'launch.c',
  'metrics.c',
  'no_rows.c',
  'probe.c',
  'process_tree.c',
  'profile.c',
  'replay.c',
  'report.c',
  'request.c',
  'round.c',
  'row.c',
  'run.c',
  'setup.c',
  'steering.c',
)
subdir('analysis')
subdir('counters')
subdir('diff')
subdir('opencl')
subdir('output')
subdir('page')
subdir('source')
subdir('trace')

tools_man_pages += files(
  '../man/crocus-perf-diff.1',
  '../man/crocus-perf-replay.1',
  '../man/crocus-perf-run.1',
)
