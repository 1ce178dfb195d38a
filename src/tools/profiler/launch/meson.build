# SPDX-License-Identifier: MIT

tools_sources += files(
  'environment.c',
  'keep_rows.c',
  'launch.c',
  'no_rows.c',
  'process_tree.c',
  'steering.c',
)
