# SPDX-License-Identifier: MIT

gl_client = {
  'sources' : files(
    'client/amd.c',
    'client/contexts.c',
    'client/intel.c',
    'client/main.c',
    'client/probes.c',
    'client/work.c',
  ),
  'include_directories' : inc_crocus_sim,
  'dependencies' : [dependency('epoxy'), dependency('dl'), dependency('threads')],
  'export_dynamic' : true,
}
executable('gl-client', c_args : '-D_GNU_SOURCE', kwargs : gl_client)
