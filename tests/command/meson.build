# SPDX-License-Identifier: MIT

shared_module(
  'gpu-load',
  'gpu_load.c',
  c_args : '-D_GNU_SOURCE',
  dependencies : [dependency('libdrm_intel'), dependency('threads')],
)

executable(
  'print_holders',
  ['print_holders.c', files_stream_holders],
  dependencies : dependency('glib-2.0'),
)

shared_module('other-gpus', 'other_gpus.c', dependencies : dependency('libdrm'))
