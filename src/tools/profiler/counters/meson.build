# SPDX-License-Identifier: MIT

tools_sources += files(
  'catalog.c',
  'derived.c',
  'expression.c',
  'inputs.c',
  'known_faults.c',
  'listing.c',
  'passes.c',
  'portable.c',
  'probe.c',
  'setup.c',
  'show.c',
  'show_passes.c',
)
