# SPDX-License-Identifier: MIT

analysis_sources += files(
  'api.c',
  'equation.c',
  'metric.c',
  'pool.c',
  'profile.c',
  'round.c',
  'row.c',
  'row_sum.c',
  'sample_store.c',
  'secrets.c',
  'stacks.c',
)
