# SPDX-License-Identifier: MIT

tools_sources += files(
  'analysis.c',
  'annotate.c',
  'bottleneck.c',
  'cause.c',
  'costs.c',
  'culprit.c',
  'equation.c',
  'shader_text.c',
  'statistics.c',
  'suspects.c',
  'table.c',
  'totals.c',
  'verdict.c',
)
