# SPDX-License-Identifier: MIT

tools_sources += files(
  'column_writer.c',
  'csv.c',
  'describe.c',
  'gpu_clock.c',
  'html.c',
  'json.c',
  'output.c',
  'page_rules.c',
  'summary.c',
  'summary_tables.c',
  'trace.c',
)
tools_deps += dependency('zlib')
