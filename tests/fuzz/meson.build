# SPDX-License-Identifier: MIT

# libFuzzer comes with clang, whichever compiler builds the rest. Each target is
# also an ordinary library, which tracks its headers and gives the linters flags.
fuzz_compiler = [
  find_program('clang'), '-g', '-O1', '-std=c11',
  '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all',
  mesa.get_variable('pre_args'),
  '-I', meson.project_source_root() / 'src/intel/perf',
  '-isystem', mesa_source_dir / 'include',
  '-isystem', mesa_source_dir / 'src',
]

fuzz_stream_objects = static_library(
  'fuzz_stream',
  'fuzz_stream.c',
  dependencies : dep_oa_core_headers,
)

custom_target(
  'fuzz_stream',
  input : files(
    'fuzz_stream.c',
    '../../src/intel/perf/oa_history.c',
    '../../src/intel/perf/oa_records.c',
    '../../src/intel/perf/oa_report.c',
  ),
  output : 'fuzz_stream',
  command : [
    fuzz_compiler, '@INPUT@', mesa.get_variable('_libmesa_util'), '-lm', '-o', '@OUTPUT@',
  ],
  depends : fuzz_stream_objects,
  build_by_default : true,
)
