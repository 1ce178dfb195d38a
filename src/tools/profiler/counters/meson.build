# SPDX-License-Identifier: MIT

tools_sources += files(
  'catalog.c',
  'derived.c',
  'expression.c',
  'inputs.c',
  'known_faults.c',
  'listing.c',
  'passes.c',
  'planning.c',
  'portable.c',
  'probe.c',
  'selection.c',
  'setup.c',
  'show.c',
  'show_passes.c',
)
