# SPDX-License-Identifier: MIT

opencl_test_args = ['-D_GNU_SOURCE', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS']

# As a program, and as a plug-in.
foreach kind : ['executable', 'shared_library']
  build_target(
    'subject',
    files('subject.c', 'subject_frames.c', 'subject_lifetime.c', 'subject_work.c'),
    target_type : kind,
    c_args : opencl_test_args,
    dependencies : [deps_gl, dep_opencl_headers, dependency('OpenCL'), dependency('threads')],
  )
endforeach

foreach name : ['mock_loader', 'unloading']
  executable(
    name,
    name + '.c',
    c_args : opencl_test_args,
    dependencies : [dep_opencl_headers, dependency('dl')],
  )
endforeach

shared_module(
  'local_memory_layer',
  'local_memory_layer.c',
  c_args : opencl_test_args,
  dependencies : dep_opencl_headers,
)
