# SPDX-License-Identifier: MIT

tools_sources += files(
  'derived.c',
  'expression.c',
  'known_faults.c',
  'listing.c',
  'passes.c',
  'portable.c',
  'show.c',
  'show_passes.c',
)
