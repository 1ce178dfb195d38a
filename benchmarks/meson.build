# SPDX-License-Identifier: MIT

executable(
  'client',
  'client.c',
  include_directories : inc_crocus_sim,
  dependencies : [dep_example_scene, dependency('dl')],
)
