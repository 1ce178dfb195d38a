# SPDX-License-Identifier: MIT

executable(
  'test_analysis',
  'made_up.c',
  'made_up_samples.c',
  'test_analysis.c',
  'test_cpu_causes.c',
  'test_mixed_causes.c',
  analysis_sources,
  files('../../src/tools/common/format.c'),
  c_args : [sanitizer_args, '-D_GNU_SOURCE', '-Wno-missing-field-initializers'],
  link_args : sanitizer_args,
  include_directories : include_directories('../../src/tools'),
  dependencies : [cc.find_library('m'), dependency('cmocka'), dependency('glib-2.0'), analysis_deps],
)

executable(
  'test_change',
  'test_change.c',
  change_sources,
  files('../../src/tools/profiler/analysis/statistics.c'),
  c_args : ['-D_GNU_SOURCE', '-Wno-missing-field-initializers'],
  include_directories : include_directories('../../src/tools'),
  dependencies : [cc.find_library('m'), dependency('cmocka'), dependency('glib-2.0')],
)

executable(
  'test_culprits',
  'test_culprits.c',
  link_with : lib_capture,
  dependencies : [dep_capture, dependency('cmocka')],
)
