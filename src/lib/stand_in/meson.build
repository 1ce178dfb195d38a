# SPDX-License-Identifier: MIT

# A linker script that points each function of crocus-perf.h that stand_in.c
# does not define at stand_in_unreachable().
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
