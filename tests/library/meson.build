# SPDX-License-Identifier: MIT

# The library's tests load this copy, so that a stray access fails them.
shared_library(
  'crocus-perf-sanitized',
  [files_library, files_oa_library],
  c_args : library_c_args,
  include_directories : library_includes,
  dependencies : [dep_sanitized_core, library_deps],
)
