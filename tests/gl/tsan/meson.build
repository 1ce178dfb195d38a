# SPDX-License-Identifier: MIT

sanitize = ['-fsanitize=thread']
ordering_args = ['-include', meson.current_source_dir() / 'visible_ordering.h']

# ThreadSanitizer must see how Mesa hands work from one thread to the other.
# Meson keeps a project from naming a subproject's sources.
threading_sources = []
foreach name : ['u_queue.c', 'u_threaded_context.c']
  threading_sources += configure_file(
    output : 'mesa_' + name,
    command : ['echo', f'#include "util/@name@"'],
    capture : true,
  )
endforeach

mesa_threading = static_library(
  'mesa-threading',
  threading_sources,
  c_args : [module_args, ordering_args, sanitize, '-w'],
  kwargs : mesa_compiling,
)

shared_library(
  plain_driver.name(),
  files_crocus_perf,
  files_iris_perf,
  files_oa_pipe,
  files_oa_core,
  'visible_references.c',
  c_args : [module_args, ordering_args, failing_allocations_args, sanitize],
  link_args : [driver_link_args, sanitize, '-Wl,--wrap=iris_syncobj_destroy'],
  kwargs : mesa_compiling + driver_linking + {
    'link_whole' : [driver_linking['link_whole'], mesa_threading],
  },
)

executable(
  'gl-client',
  c_args : ['-D_GNU_SOURCE', sanitize],
  link_args : sanitize,
  kwargs : gl_client,
)
