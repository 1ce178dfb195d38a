# SPDX-License-Identifier: MIT

files_oa_core = files(
  'hw/oa_clock_rate.c',
  'hw/oa_device.c',
  'hw/oa_generation.c',
  'hw/oa_interval.c',
  'hw/oa_mdapi.c',
  'hw/oa_snapshot.c',
  'hw/oa_sum.c',
  'i915/oa_access.c',
  'i915/oa_config.c',
  'i915/oa_kernel.c',
  'i915/oa_own_batch.c',
  'i915/oa_perf_fd.c',
  'i915/oa_records.c',
  'metrics/oa_catalog.c',
  'metrics/oa_select.c',
  'metrics/oa_status.c',
  'query/oa_context.c',
  'query/oa_pool.c',
  'query/oa_spans.c',
  'stream/oa_batch_queue.c',
  'stream/oa_gpu.c',
  'stream/oa_history.c',
  'stream/oa_logind.c',
  'stream/oa_poller.c',
  'stream/oa_preemption.c',
  'stream/oa_reader.c',
  'stream/oa_reader_reports.c',
  'stream/oa_share.c',
  'stream/oa_stream.c',
  'stream/oa_stream_owner.c',
)
# The sources that libcrocus-perf needs and the GL drivers do not.
files_oa_library = files('metrics/oa_plan.c')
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
