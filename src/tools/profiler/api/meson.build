# SPDX-License-Identifier: MIT

analysis_sources += files(
  'apis.c',
  'cl.c',
  'cl_clock.c',
  'cl_decoder.c',
  'cl_work_groups.c',
  'driver_code.c',
  'frames.c',
  'gl.c',
  'glsl.c',
  'queues.c',
  'spirv.c',
  'vk.c',
)

# SPIRV-Tools is found with find_library(). dependency() would not find it, because
# the top meson.build overrides that name to keep the library out of Mesa's drivers.
analysis_deps = [
  dep_spirv_headers,
  meson.get_compiler('c').find_library('SPIRV-Tools', has_headers : 'spirv-tools/libspirv.h'),
  meson.get_compiler('c').find_library('stdc++'),
]
analysis_sources += gl_call_lists
