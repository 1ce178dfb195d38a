# SPDX-License-Identifier: MIT

files_iris_perf = files('iris_perf_batch.c', 'iris_perf_monitor.c')
inc_iris_perf = include_directories('.')

# crocus and iris go into one library. The counter code that they share is
# compiled once, with crocus, and so is not listed here.
meson.override_dependency(
  'crocus-perf-iris-module',
  declare_dependency(
    sources : [files_iris_perf, files('iris_without_intel_perf.c')],
    include_directories : [inc_iris_perf, inc_oa_pipe, inc_oa_core],
  ),
)
