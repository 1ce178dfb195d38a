# SPDX-License-Identifier: MIT

# A linker script that defines each function of the header that is left undefined.
other_functions = configure_file(
  input : '../../../include/crocus-perf.h',
  output : 'other_functions.ld',
  command : [
    'sed', '-En', 's/.*(crocus_perf_[a-z_]+)[(].*/PROVIDE(\\1 = stand_in_unreachable);/p',
    '@INPUT@',
  ],
  capture : true,
)

inc_public = include_directories('../../../include')
dep_crocus_perf = declare_dependency(
  link_whole : static_library(
    'stand-in',
    ['stand_in.c', '../../intel/perf/metrics/oa_status.c'],
    include_directories : [inc_public, include_directories('../../intel/perf')],
  ),
  link_args : meson.current_build_dir() / fs.name(other_functions),
  include_directories : inc_public,
)
