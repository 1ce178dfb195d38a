# SPDX-License-Identifier: MIT

files_oa_pipe = files(
  'oa_pipe_context.c',
  'oa_pipe_counter_list.c',
  'oa_pipe_intel_list.c',
  'oa_pipe_intel_query.c',
  'oa_pipe_monitor.c',
)
inc_oa_pipe = include_directories('.')
