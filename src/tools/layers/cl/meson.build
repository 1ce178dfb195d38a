# SPDX-License-Identifier: MIT

dep_opencl_headers = declare_dependency(
  compile_args : '-DCL_TARGET_OPENCL_VERSION=300',
  dependencies : dependency('OpenCL-Headers'),
)

# It links no OpenCL library: the program's loader gives it the functions.
shared_module(
  'crocus-perf-cl',
  files(
    'callbacks.c',
    'devices.c',
    'enqueue.c',
    'extensions.c',
    'handles.c',
    'kernels.c',
    'layer.c',
    'pending.c',
    'programs.c',
    'queues.c',
    'rows.c',
    'stream.c',
    'teardown.c',
    'transfers.c',
    'waits.c',
  ),
  # The program keeps our callbacks and extension hooks if the loader drops us.
  link_args : '-Wl,-z,nodelete',
  dependencies : [dep_capture, dep_opencl_headers, dependency('dl')],
  gnu_symbol_visibility : 'hidden',
  override_options : layer_options,
  install : true,
  install_dir : private_libdir / 'layer',
)
