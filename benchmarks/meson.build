# SPDX-License-Identifier: MIT

executable(
  'client',
  'client.c',
  include_directories : inc_crocus_sim,
  dependencies : [dep_example_scene, dependency('dl')],
)

executable(
  'cpu_frames',
  'cpu_frames.c',
  '../tests/profiler/subject_window.c',
  c_args : ['-D_GNU_SOURCE', '-fomit-frame-pointer'],
  dependencies : deps_gl,
)
