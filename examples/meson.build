# SPDX-License-Identifier: MIT

deps_gl = [dependency('egl'), dependency('gl')]

# A headless context and a scene, which the tests and benchmarks draw too.
dep_example_scene = declare_dependency(
  link_with : static_library('scene', 'scene.c', dependencies : deps_gl),
  include_directories : include_directories('.'),
  dependencies : deps_gl,
)

executable('slow_frames', 'slow_frames.c', dependencies : dep_example_scene)
executable('stutter', 'stutter.c', dependencies : dep_example_scene)

executable(
  'monitor',
  'monitor.c',
  dependencies : [dep_example_scene, dependency('dl')],
)

executable(
  'measured_batch',
  'measured_batch.c',
  dependencies : [dep_crocus_perf, dependency('libdrm_intel')],
)
