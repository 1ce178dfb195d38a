# SPDX-License-Identifier: MIT

tools_sources += files(
  'environment.c',
  'flatpak.c',
  'hidden_layer.c',
  'keep_rows.c',
  'launch.c',
  'missed_processes.c',
  'no_rows.c',
  'process_tree.c',
  'steering.c',
)
