# SPDX-License-Identifier: MIT

# A layer is built without sanitizers, because it is loaded into programs that
# may have none, or a different one. It is optimized even in a debug build,
# because its dlsym() must end in a tail call, so that RTLD_NEXT sees the caller.
layer_args = ['-D_GNU_SOURCE', '-Wextra', '-Wno-unused-parameter']
layer_options = ['optimization=2', 'b_sanitize=none']

if not meson.get_compiler('c').has_header('uthash.h')
  error('uthash.h is missing. Install uthash (uthash-dev).')
endif

dep_capture = declare_dependency(
  compile_args : layer_args,
  include_directories : include_directories('..'),
  dependencies : [
    dependency('libxxhash').partial_dependency(compile_args : true),
    dependency('threads'),
  ],
)

# layers/lib32 reuses these arguments to build the library for 32-bit programs.
capture_arguments = {
  'sources' : files(
    'counter_list.c',
    'culprits.c',
    'frame.c',
    'frame_clock.c',
    'id_map.c',
    'provider_cpu.c',
    'quick_clock.c',
    'row_queue.c',
    'session.c',
    'thread_id.c',
    'thread_time.c',
    'workers.c',
    'writer.c',
  ),
  'c_args' : layer_args,
  'gnu_symbol_visibility' : 'hidden',
  'override_options' : layer_options,
  'pic' : true,
}
lib_capture = static_library('capture', kwargs : capture_arguments)

# These files intercept libc's functions, so only the preloaded layer has them.
capture_preload_sources = files(
  'stack_guards.c',
  'stack_hooks.c',
  'stack_signal.c',
  'stack_timers.c',
  'started_programs.c',
)
