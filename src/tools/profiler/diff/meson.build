# SPDX-License-Identifier: MIT

# These files need no profile, so tests/analysis links them by themselves.
change_sources = files('change.c', 'confidence_sequence.c')

tools_sources += change_sources
tools_sources += files(
  'comparability.c',
  'diff.c',
  'document.c',
  'figures.c',
  'function_changes.c',
  'gate.c',
  'gate_options.c',
  'part_matching.c',
  'parts.c',
  'present.c',
  'reasons.c',
  'scenes.c',
  'shader_changes.c',
  'side.c',
  'source_diff.c',
  'to_html.c',
  'to_json.c',
  'to_markdown.c',
  'to_text.c',
)
