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

# Only the parsers are instrumented; the rest of the library comes as built.
rest_of_library = [
  static_library(
    'crocus-perf-static',
    objects : libcrocus_perf.extract_all_objects(recursive : false),
  ),
  mesa.get_variable('libintel_dev'),
  mesa.get_variable('_libmesa_util'),
  '-ldrm', '-lm', '-Wl,--gc-sections',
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
    '../../src/intel/perf/stream/oa_history.c',
    '../../src/intel/perf/i915/oa_records.c',
    '../../src/intel/perf/hw/oa_sum.c',
  ),
  output : 'fuzz_stream',
  command : [
    fuzz_compiler, '@INPUT@', '-o', '@OUTPUT@', rest_of_library,
  ],
  depends : fuzz_stream_objects,
  build_by_default : true,
)

fuzz_recording_objects = static_library(
  'fuzz_recording',
  'fuzz_recording.c',
  c_args : '-D_GNU_SOURCE',
  include_directories : inc_public,
)

intel_dev_build_dir = fs.parent(mesa.get_variable('libintel_dev').full_path())

custom_target(
  'fuzz_recording',
  input : files(
    'fuzz_recording.c',
    '../../src/intel/perf/hw/oa_sum.c',
    '../../src/lib/recording/recording.c',
    '../../src/lib/recording/recording_head.c',
    '../../src/lib/recording/recording_input.c',
    '../../src/lib/sample.c',
  ),
  output : 'fuzz_recording',
  command : [
    fuzz_compiler, '@INPUT@', '-o', '@OUTPUT@',
    '-I', meson.project_source_root() / 'include',
    '-I', meson.project_source_root() / 'src/lib',
    '-isystem', mesa_source_dir / 'src/intel',
    '-isystem', intel_dev_build_dir,
    '-isystem', intel_dev_build_dir / '../..',
    rest_of_library,
  ],
  depends : fuzz_recording_objects,
  build_by_default : true,
)

fuzz_trace_objects = static_library(
  'fuzz_trace',
  'fuzz_trace.c',
  c_args : '-D_GNU_SOURCE',
  include_directories : include_directories('../../src/tools'),
  dependencies : [dependency('glib-2.0'), dependency('snappy')],
)

custom_target(
  'fuzz_trace',
  input : files(
    'fuzz_trace.c',
    '../../src/tools/profiler/trace/trace_lists.c',
    '../../src/tools/profiler/trace/trace_scanner.c',
    '../../src/tools/profiler/trace/trace_stream.c',
  ),
  output : 'fuzz_trace',
  command : [
    fuzz_compiler, '-std=gnu11', '@INPUT@', '-o', '@OUTPUT@',
    '-I', meson.project_source_root() / 'src/tools',
    '-I', meson.project_build_root() / 'src/tools',
    run_command(
      'pkg-config', '--cflags', '--libs', 'glib-2.0', 'snappy', check : true,
    ).stdout().split(),
  ],
  depends : [fuzz_trace_objects, gl_call_lists],
  build_by_default : true,
)
