# SPDX-License-Identifier: MIT

tools_sources += files(
  'binaries.c',
  'context_queues.c',
  'cursor.c',
  'frames.c',
  'json_scanner.c',
  'memory_limit.c',
  'saved.c',
  'saved_head.c',
  'spool.c',
  'spool_folder.c',
  'spool_rows.c',
  'spool_tables.c',
  'statuses.c',
)
