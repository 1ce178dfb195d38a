# SPDX-License-Identifier: MIT

# The code in analysis_sources needs no running program, input file or clock, so
# tests/analysis links it without the rest of the command.
analysis_sources = []
subdir('analysis')
subdir('api')
subdir('model')

tools_sources += analysis_sources
tools_deps += analysis_deps
tools_sources += files(
  'compare.c',
  'compared_program.c',
  'deliver.c',
  'report.c',
  'request.c',
  'run.c',
)
subdir('counters')
subdir('diff')
subdir('format')
subdir('launch')
subdir('page')
subdir('read')
subdir('stacks')
subdir('trace')
subdir('write')
