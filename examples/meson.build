# SPDX-License-Identifier: MIT

dep_epoxy = dependency('epoxy')

# A headless context and a scene, which the tests and benchmarks draw too.
dep_example_scene = declare_dependency(
  link_with : static_library('scene', 'scene.c', dependencies : dep_epoxy),
  include_directories : include_directories('.'),
  dependencies : dep_epoxy,
)

executable(
  'monitor',
  'monitor.c',
  dependencies : [dep_example_scene, dependency('dl')],
)
