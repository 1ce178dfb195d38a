# SPDX-License-Identifier: MIT

analysis_sources += files(
  'analysis.c',
  'blame.c',
  'bottleneck.c',
  'cause.c',
  'code_map.c',
  'culprit.c',
  'evidence.c',
  'experiments.c',
  'functions.c',
  'history.c',
  'host_time.c',
  'ledger.c',
  'limiter.c',
  'polling.c',
  'queue_time.c',
  'recent_clues.c',
  'sorter.c',
  'statistics.c',
  'totals.c',
  'verdict.c',
)
