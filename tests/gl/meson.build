# SPDX-License-Identifier: MIT

gl_client = {
  'sources' : files(
    'client/amd.c',
    'client/buffers.c',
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
executable('unloading', 'unloading.c', c_args : '-D_GNU_SOURCE', dependencies : dependency('dl'))
if other_mesa != ''
  subdir_done()
endif

# Further drivers, for which Mesa is not compiled again: the linker takes these
# sanitized copies of our sources, and leaves the plain ones in Mesa's archives.
mesa_includes = []
foreach name : ['include', 'src', 'mapi', 'mesa', 'gallium', 'gallium_aux', 'gallium_drivers', 'intel']
  mesa_includes += mesa.get_variable('inc_' + name)
endforeach

mesa_dependencies = []
foreach name : [
  'dep_libdrm', 'dep_thread', 'idep_genxml', 'idep_intel_dev', 'idep_mesautil',
  'idep_nir_headers', 'idep_xmlconfig', 'driver_crocus', 'driver_iris',
]
  mesa_dependencies += mesa.get_variable(name)
endforeach

mesa_archives = []
foreach name : [
  'mesa', 'galliumvl', 'gallium', 'glapi', 'pipe_loader_static', 'ws_null',
  'wsw', 'swdri', 'swkmsdri',
]
  mesa_archives += mesa.get_variable('lib' + name)
endforeach

plain_driver = mesa.get_variable('libgallium_dri')
mesa_compiling = {
  'include_directories' : [
    inc_oa_core,
    inc_oa_pipe,
    inc_crocus_perf,
    inc_iris_perf,
    mesa_includes,
  ],
  'dependencies' : mesa_dependencies,
  'gnu_symbol_visibility' : 'hidden',
  # NDEBUG changes Mesa's structures, so it must be as in Mesa. The client
  # defines what failing_allocations.h declares.
  'override_options' : ['b_ndebug=if-release', 'b_lundef=false'],
}
module_args = [
  mesa.get_variable('pre_args'),
  '-g',
  # iris is compiled with the first, which changes its structures, and its
  # headers need the second.
  '-DINTEL_USE_ELK',
  '-Wno-unused-function',
  '-I' + mesa_source_dir / 'src/gallium/drivers/crocus',
  '-I' + mesa_source_dir / 'src/gallium/drivers/iris',
]
failing_allocations_args = ['-include', meson.current_source_dir() / 'failing_allocations.h']
driver_linking = {
  'objects' : plain_driver.extract_all_objects(recursive : false),
  'link_with' : mesa_archives,
  'link_whole' : mesa.get_variable('libdri'),
}
driver_link_args = ['-Wl,--gc-sections', mesa.get_variable('gallium_dri_ld_args')]

executable(
  'iris-choice',
  'iris_choice.c',
  c_args : module_args,
  link_args : [
    '-Wl,--gc-sections',
    '-Wl,--wrap=iris_get_monitor_group_info',
    '-Wl,--wrap=iris_init_perfquery_functions',
  ],
  link_with : mesa_archives,
  kwargs : mesa_compiling,
)

subdir('asan')
subdir('tsan')
