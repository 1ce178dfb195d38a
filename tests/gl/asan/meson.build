# SPDX-License-Identifier: MIT

sanitize = [
  '-fsanitize=address,undefined',
  # Mesa's reference counting takes the address of a null object's first member.
  '-fno-sanitize=null',
  '-fno-sanitize-recover=all',
  '-fno-omit-frame-pointer',
]

shared_library(
  plain_driver.name(),
  files_crocus_perf,
  files_iris_perf,
  files_oa_pipe,
  files_oa_core,
  c_args : [module_args, failing_allocations_args, sanitize],
  link_args : [driver_link_args, sanitize],
  kwargs : mesa_compiling + driver_linking,
)

executable(
  'gl-client',
  c_args : ['-D_GNU_SOURCE', sanitize],
  link_args : sanitize,
  kwargs : gl_client,
)
