# SPDX-License-Identifier: MIT

files_oa_core = files(
  'oa_catalog.c',
  'oa_config_check.c',
  'oa_device.c',
  'oa_history.c',
  'oa_kernel.c',
  'oa_lanes.c',
  'oa_mdapi.c',
  'oa_monitor.c',
  'oa_pool.c',
  'oa_recorder.c',
  'oa_records.c',
  'oa_report.c',
  'oa_select.c',
  'oa_snapshot.c',
  'oa_span.c',
  'oa_spans.c',
  'oa_status.c',
  'oa_stream.c',
  'oa_sum.c',
  'oa_unit.c',
  'oa_unit_claim.c',
  'oa_unit_progress.c',
)
# What only libcrocus-perf uses.
files_oa_library = files('oa_lookback.c', 'oa_plan.c')
inc_oa_core = include_directories('.')

gen_metrics = [
  python, files('../../../scripts/gen_metrics.py'),
  '--intel-xml', intel_xml_files,
  '--output', '@OUTPUT@',
  '--depfile', '@DEPFILE@',
]

extra_metrics_args = []
foreach extra : get_option('extra-metrics')
  extra_metrics_args += ['--extra', meson.project_source_root() / extra]
endforeach

oa_tables_c = custom_target(
  'oa_tables.c',
  output : 'oa_tables.c',
  depfile : 'oa_tables.d',
  command : [gen_metrics, extra_metrics_args],
)
