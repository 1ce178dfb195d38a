# SPDX-License-Identifier: MIT

executable(
  'splash',
  'splash.c',
  c_args : '-D_GNU_SOURCE',
  dependencies : [dependency('epoxy'), dependency('dl')],
)
