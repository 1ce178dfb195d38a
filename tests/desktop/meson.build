# SPDX-License-Identifier: MIT

executable(
  'print_vendor',
  'print_vendor.c',
  c_args : '-D_GNU_SOURCE',
  dependencies : [dep_example_scene, dependency('dl')],
  export_dynamic : true,
)
