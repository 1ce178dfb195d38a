# SPDX-License-Identifier: MIT

analysis_sources += files(
  'analysis.c',
  'bottleneck.c',
  'cause.c',
  'culprit.c',
  'experiments.c',
  'queue_time.c',
  'sorter.c',
  'statistics.c',
  'totals.c',
  'verdict.c',
)
