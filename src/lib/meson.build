# SPDX-License-Identifier: MIT

files_library = files(
  'acquire.c',
  'catalog.c',
  'device.c',
  'names.c',
  'query/bracket_read.c',
  'query/bracket_write.c',
  'query/query.c',
  'query/registers.c',
  'recording/recorder.c',
  'recording/recording.c',
  'recording/recording_head.c',
  'recording/recording_input.c',
  'sample.c',
  'sampler/sampler.c',
  'sampler/sampler_samples.c',
  'status.c',
)
inc_public = include_directories('../../include')

# Mesa's headers need Mesa's preprocessor definitions. The section flags let the
# linker drop the code that the library does not use.
library_c_args = mesa.get_variable('pre_args') + [
  '-DNDEBUG',
  '-ffunction-sections',
  '-fdata-sections',
]
library_includes = [
  include_directories('.'),
  inc_public,
  inc_oa_core,
  mesa.get_variable('inc_include'),
  mesa.get_variable('inc_src'),
  mesa.get_variable('inc_intel'),
]
library_deps = [
  mesa.get_variable('idep_mesautil'),
  mesa.get_variable('idep_intel_dev'),
  dependency('libdrm'),
  dependency('dl'),
]

libcrocus_perf = shared_library(
  'crocus-perf',
  [files_library, files_oa_core, files_oa_library, oa_tables_c],
  c_args : library_c_args,
  include_directories : library_includes,
  dependencies : library_deps,
  gnu_symbol_visibility : 'hidden',
  link_args : [
    '-Wl,--gc-sections',
    '-Wl,--version-script=' + meson.current_source_dir() / 'crocus-perf.map',
  ],
  link_depends : 'crocus-perf.map',
  version : meson.project_version(),
  soversion : 0,
  install : true,
)

dep_crocus_perf = declare_dependency(
  link_with : libcrocus_perf,
  include_directories : inc_public,
)

install_headers('../../include/crocus-perf.h')

import('pkgconfig').generate(
  name : 'crocus-perf',
  description : 'Performance counters of Intel Gen4 to Gen12 GPUs',
  libraries : ['-L${libdir}', '-lcrocus-perf'],
)
