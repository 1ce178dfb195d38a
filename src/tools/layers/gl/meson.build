# SPDX-License-Identifier: MIT

# It links no GL library: the program picks its own.
shared_module(
  'crocus-perf-layer',
  files(
    'gl_api.c',
    'hooks_debug.c',
    'hooks_egl.c',
    'hooks_glx.c',
    'hooks_queries.c',
    'hooks_work.c',
    'intercept.c',
    'provider_counters.c',
    'provider_cpu.c',
    'provider_queries.c',
    'recorder.c',
    'registry.c',
    'samples.c',
  ),
  c_args : layer_args,
  include_directories : include_directories('../../../../include'),
  dependencies : [
    dep_capture,
    dependency('egl').partial_dependency(compile_args : true),
    dependency('gl').partial_dependency(compile_args : true),
  ],
  gnu_symbol_visibility : 'hidden',
  # dlsym() in intercept.c must end in a jump, in a debug build too.
  override_options : ['optimization=2', 'b_sanitize=none'],
  install : true,
  install_dir : private_libdir / 'layer',
)

executable(
  'probe',
  'probe.c',
  c_args : layer_args,
  dependencies : dependency('egl'),
  install : true,
  install_dir : private_libdir / 'layer',
)
