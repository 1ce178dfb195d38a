# SPDX-License-Identifier: MIT

tools_sources += files(
  'checks.c',
  'diff.c',
  'gate.c',
  'movers.c',
  'noise.c',
  'opencl_totals.c',
  'side.c',
  'undisturbed.c',
)
