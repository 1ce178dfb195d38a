# SPDX-License-Identifier: MIT

dygraphs_dir = get_option('dygraphs-dir')
if not fs.exists(dygraphs_dir / 'dygraph.min.js')
  error(
    f'@dygraphs_dir@ has no dygraph.min.js. Install dygraphs 2 (libjs-dygraphs), ' +
    'or name its folder with -Ddygraphs-dir.',
  )
endif

report_page = custom_target(
  input : [
    'page/embed.py',
    'page/report.html',
    'page/report.css',
    'page/report.js',
    dygraphs_dir / 'dygraph.min.css',
    dygraphs_dir / 'dygraph.min.js',
  ],
  output : 'report_page.c',
  command : [python, '@INPUT@', '@OUTPUT@'],
)

tools_sources += [report_page, gl_call_lists[2]]
tools_sources += files(
  'cursor.c',
  'deliver.c',
  'inputs.c',
  'json_values.c',
  'launch.c',
  'metrics.c',
  'no_rows.c',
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
  'trace_lists.c',
)
subdir('analysis')
subdir('diff')
subdir('opencl')
subdir('output')
subdir('source')

tools_deps += dependency('xcb')
tools_man_pages += files(
  '../man/crocus-perf-diff.1',
  '../man/crocus-perf-replay.1',
  '../man/crocus-perf-run.1',
)
