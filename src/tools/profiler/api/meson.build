# SPDX-License-Identifier: MIT

analysis_sources += files(
  'apis.c',
  'cl.c',
  'cl_clock.c',
  'cl_decoder.c',
  'cl_work_groups.c',
  'driver_code.c',
  'gl.c',
  'glsl.c',
)
analysis_sources += gl_call_lists
