# SPDX-License-Identifier: MIT

tools_sources = files('exec.c', 'main.c', 'report.c')
tools_deps = [dep_crocus_perf, dependency('dl'), dependency('jansson')]

subdir('capture')
subdir('common')
subdir('gpu')
subdir('layers')
subdir('profiler')

# crocus-perf finds <libdir>/crocus-perf/ by this path relative to its own executable, so that an
# installation can be moved.
private_dir_from_bindir = run_command(
  python,
  '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
  get_option('prefix') / private_libdir,
  get_option('prefix') / get_option('bindir'),
  check : true,
).stdout().strip()

# To run crocus-perf from the build folder, these symbolic links stand in for the files that are
# installed in <libdir>/crocus-perf/.
private_links = {'layer' : meson.current_build_dir() / 'layers'}
if get_option('driver')
  mesa_build = fs.parent(fs.parent(mesa.get_variable('libegl').full_path()))
  libgallium_path = mesa.get_variable('libgallium_dri').full_path()
  private_links += {
    fs.name(libgallium_path) : libgallium_path,
    '50_mesa.json' : mesa_build / 'egl/50_mesa.json',
    'gbm' : mesa_build / 'gbm/backends/dri',
    'libEGL_mesa.so.0' : mesa_build / 'egl/libEGL_mesa.so.0',
    'libGLX_mesa.so.0' : mesa_build / 'glx/libGLX_mesa.so.0',
    'libcrocus-sim.so' : meson.project_build_root() / 'src/sim/libcrocus-sim.so',
    'libgbm.so.1' : mesa_build / 'gbm/libgbm.so.1',
    'simulator' : meson.project_build_root() / 'src/sim',
  }
endif
private_dir_in_build = 'crocus-perf.private'
links_dir = meson.current_build_dir() / private_dir_in_build
run_command('mkdir', '-p', links_dir, check : true)
foreach name, target : private_links
  run_command('ln', '-sfn', target, links_dir / name, check : true)
endforeach

crocus_perf_command = executable(
  'crocus-perf',
  tools_sources,
  c_args : [
    '-D_GNU_SOURCE',
    '-DCROCUS_PERF_VERSION="@0@"'.format(meson.project_version()),
    '-DPRIVATE_DIR_FROM_BINDIR="@0@"'.format(private_dir_from_bindir),
    '-DPRIVATE_DIR_IN_BUILD="@0@"'.format(private_dir_in_build),
    '-Wextra',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ],
  dependencies : tools_deps,
  install : true,
  install_rpath : '$ORIGIN' / fs.parent(private_dir_from_bindir),
)

subdir('completion')
subdir('man')
