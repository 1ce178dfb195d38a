# SPDX-License-Identifier: MIT

tools_sources += files(
  'column_writer.c',
  'csv.c',
  'fields.c',
  'html.c',
  'json.c',
  'json_costs.c',
  'json_summary.c',
  'output.c',
  'summary.c',
  'summary_costs.c',
  'trace.c',
)
tools_deps += dependency('zlib')
