# SPDX-License-Identifier: MIT

# The library's tests load this copy, so that a stray access fails them.
shared_library(
  'crocus-perf-sanitized',
  [files_library, files_oa_library],
  c_args : library_c_args,
  include_directories : library_includes,
  dependencies : [dep_sanitized_core, library_deps],
)

# Only a build without the driver has the stand-in. This gives the linters its flags.
static_library(
  'stand-in',
  '../../src/lib/stand_in/stand_in.c',
  include_directories : [inc_public, inc_oa_core],
  build_by_default : false,
)
