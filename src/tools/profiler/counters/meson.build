# SPDX-License-Identifier: MIT

tools_sources += files(
  'known_faults.c',
  'listing.c',
  'passes.c',
  'portable.c',
  'show.c',
)
