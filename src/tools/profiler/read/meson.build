# SPDX-License-Identifier: MIT

tools_sources += files(
  'cursor.c',
  'frames.c',
  'json_scanner.c',
  'memory_limit.c',
  'saved.c',
  'spool.c',
  'spool_folder.c',
  'spool_rows.c',
  'spool_tables.c',
)
