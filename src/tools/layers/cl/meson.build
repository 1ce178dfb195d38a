# SPDX-License-Identifier: MIT

dep_opencl_headers = declare_dependency(
  compile_args : '-DCL_TARGET_OPENCL_VERSION=300',
  dependencies : dependency('OpenCL-Headers'),
)

# The layer links no OpenCL library. It gets OpenCL's functions from the
# program's loader.
layers += {'crocus-perf-cl' : {
  'sources' : files(
    'hooks/enqueue.c',
    'hooks/extensions.c',
    'hooks/kernels.c',
    'hooks/layer.c',
    'hooks/programs.c',
    'hooks/queues.c',
    'hooks/transfers.c',
    'hooks/waits.c',
    'providers/pending.c',
    'providers/teardown.c',
    'state/callbacks.c',
    'state/devices.c',
    'state/queues.c',
    'state/rows.c',
    'state/runtime.c',
    'state/stream.c',
  ),
  # The layer must never be unloaded, because pointers to its callbacks and
  # extension hooks remain in use after the loader has closed it.
  'link_args' : '-Wl,-z,nodelete',
  'dependencies' : [dep_capture, dep_opencl_headers, dependency('dl')],
}}
