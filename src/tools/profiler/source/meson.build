# SPDX-License-Identifier: MIT

tools_sources += files(
  'driver_used.c',
  'json_scanner.c',
  'memory_limit.c',
  'metric_list.c',
  'saved.c',
  'saved_rows.c',
  'spool.c',
  'spool_folder.c',
  'spool_rows.c',
  'spool_tables.c',
  'statuses.c',
  'watcher.c',
)
