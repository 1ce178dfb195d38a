# SPDX-License-Identifier: MIT

gl_xml = get_option('gl-xml')
if not fs.exists(gl_xml)
  error(f'@gl_xml@ is missing. Install Khronos\'s registry (khronos-api), or name it with -Dgl-xml.')
endif

gl_call_lists = custom_target(
  input : ['gen_lists.py', gl_xml],
  output : ['work_calls.inc', 'timed_calls.inc', 'numbered_calls.inc', 'enum_names.inc', 'own_calls.inc', 'untimed_calls.inc',
            'timed_names.inc', 'state_calls.inc'],
  command : [python, '@INPUT@', '@OUTPUT@'],
)

# The layer links no GL library, so that it uses whichever one the program loads.
layers += {'crocus-perf-layer' : {
  'sources' : files(
    'hooks/bindings.c',
    'hooks/debug.c',
    'hooks/driver_identity.c',
    'hooks/egl.c',
    'hooks/glx.c',
    'hooks/intercept.c',
    'hooks/last_rows.c',
    'hooks/lifetime.c',
    'hooks/lists.c',
    'hooks/monitors.c',
    'hooks/numbers.c',
    'hooks/other_apis.c',
    'hooks/programs.c',
    'hooks/queries.c',
    'hooks/registry.c',
    'hooks/state.c',
    'hooks/timed.c',
    'hooks/untimed.c',
    'hooks/weak_symbols.c',
    'hooks/work.c',
    'providers/amd_monitor.c',
    'providers/calls.c',
    'providers/counters.c',
    'providers/draw_counts.c',
    'providers/intel_query.c',
    'providers/monitors.c',
    'providers/sample_counts.c',
    'providers/statistics.c',
    'providers/timer.c',
    'state/bindings.c',
    'state/call_time.c',
    'state/compiler_messages.c',
    'state/context.c',
    'state/debug_groups.c',
    'state/display_lists.c',
    'state/draw_kinds.c',
    'state/draw_state.c',
    'state/draw_target.c',
    'state/experiments.c',
    'state/frame_tracker.c',
    'state/gl_api.c',
    'state/objects.c',
    'state/program_binaries.c',
    'state/program_monitors.c',
    'state/query_names.c',
    'state/repeatable.c',
    'state/rows.c',
    'state/spare_objects.c',
    'state/texture_kinds.c',
    'state/trace.c',
    'state/work_tracker.c',
  ) + [capture_preload_sources, gl_call_lists],
  # initial-exec is the fastest model of thread-local storage for a shared
  # library. It is safe here because the layer is loaded at startup, with
  # LD_PRELOAD, and not with dlopen().
  'c_args' : '-ftls-model=initial-exec',
  'include_directories' : include_directories('.', '../../../../include'),
  'dependencies' : [
    dep_capture,
    dependency('egl').partial_dependency(compile_args : true),
    dependency('gl').partial_dependency(compile_args : true),
  ],
}}

layer_helpers += executable(
  'probe',
  'probe.c',
  c_args : layer_args,
  dependencies : [dependency('egl'), dependency('gl').partial_dependency(compile_args : true)],
  install : true,
  install_dir : layer_dir,
)

layer_helpers += executable(
  'shader-statistics',
  'shader_statistics.c',
  c_args : layer_args,
  dependencies : [dependency('egl'), dependency('gl').partial_dependency(compile_args : true), dependency('glib-2.0')],
  install : true,
  install_dir : layer_dir,
)

layer_files += {'tsan.supp' : files('tsan.supp')}
