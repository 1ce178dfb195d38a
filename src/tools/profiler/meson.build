# SPDX-License-Identifier: MIT

# These need no program, file or clock, so tests/analysis links them alone.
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
