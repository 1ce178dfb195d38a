# SPDX-License-Identifier: MIT

tools_sources += files(
  'column_writer.c',
  'csv.c',
  'describe.c',
  'folded.c',
  'gpu_clock.c',
  'html.c',
  'json.c',
  'output.c',
  'page_rules.c',
  'page_stacks.c',
  'summary.c',
  'summary_tables.c',
  'trace.c',
  'trace_threads.c',
)
tools_deps += dependency('zlib')
