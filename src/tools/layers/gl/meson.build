# SPDX-License-Identifier: MIT

gl_xml = get_option('gl-xml')
if not fs.exists(gl_xml)
  error(f'@gl_xml@ is missing. Install Khronos\'s registry (khronos-api), or name it with -Dgl-xml.')
endif

gl_call_lists = custom_target(
  input : ['gen_hooks.py', gl_xml],
  output : ['work_calls.inc', 'timed_calls.inc', 'numbered_calls.inc', 'enum_names.inc'],
  command : [python, '@INPUT@', '@OUTPUT@'],
)

# It links no GL library: the program picks its own.
shared_module(
  'crocus-perf-layer',
  files(
    'call_time.c',
    'compiler_messages.c',
    'context.c',
    'culprits.c',
    'display_lists.c',
    'draw_counts.c',
    'draw_kinds.c',
    'draw_state.c',
    'driver_identity.c',
    'experiments.c',
    'frame_tracker.c',
    'gl_api.c',
    'hooks_debug.c',
    'hooks_egl.c',
    'hooks_glx.c',
    'hooks_lists.c',
    'hooks_programs.c',
    'hooks_queries.c',
    'hooks_state.c',
    'hooks_timed.c',
    'hooks_work.c',
    'intercept.c',
    'last_rows.c',
    'monitors.c',
    'name_map.c',
    'objects.c',
    'provider_amd_monitor.c',
    'provider_calls.c',
    'provider_counters.c',
    'provider_intel_query.c',
    'provider_statistics.c',
    'provider_timer.c',
    'query_names.c',
    'registry.c',
    'rows.c',
    'sample_counts.c',
    'spare_objects.c',
    'trace.c',
    'weak_symbols.c',
    'work_tracker.c',
  ),
  capture_preload_sources,
  gl_call_lists,
  # A preloaded library may use the fastest kind of thread-local storage.
  c_args : '-ftls-model=initial-exec',
  include_directories : include_directories('../../../../include'),
  dependencies : [
    dep_capture,
    dependency('egl').partial_dependency(compile_args : true),
    dependency('gl').partial_dependency(compile_args : true),
    dependency('libxxhash').partial_dependency(compile_args : true),
  ],
  gnu_symbol_visibility : 'hidden',
  # dlsym() in intercept.c must end in a jump, in a debug build too.
  override_options : layer_options,
  install : true,
  install_dir : private_libdir / 'layer',
)

executable(
  'probe',
  'probe.c',
  c_args : layer_args,
  dependencies : [dependency('egl'), dependency('gl').partial_dependency(compile_args : true)],
  install : true,
  install_dir : private_libdir / 'layer',
)

configure_file(input : 'tsan.supp', output : 'tsan.supp', copy : true, install_dir : private_libdir / 'layer')
