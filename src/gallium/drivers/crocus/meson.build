# SPDX-License-Identifier: MIT

files_crocus_perf = files('crocus_monitor.c', 'crocus_perf_batch.c')
inc_crocus_perf = include_directories('.')

# The patched crocus asks for this dependency, and so compiles our files as its
# own, with Mesa's flags.
meson.override_dependency(
  'crocus-perf-module',
  declare_dependency(
    sources : [files_crocus_perf, files_oa_pipe, files_oa_core, oa_tables_c],
    include_directories : [inc_crocus_perf, inc_oa_pipe, inc_oa_core],
  ),
)
