# SPDX-License-Identifier: MIT

project(
  'crocus-perf',
  ['c', 'cpp'],
  # --version, the library and the package take their version from here.
  version : '0.2.0',
  license : 'MIT',
  meson_version : '>= 1.1.0',
  default_options : [
    'buildtype=release',
    'optimization=2',
    'c_std=c11',
    'cpp_std=c++17',
  ],
)

fs = import('fs')
cc = meson.get_compiler('c')
private_libdir = get_option('libdir') / 'crocus-perf'

# Mesa needs the distribution's mako and yaml, which a Python from pyenv or a
# virtual environment does not see.
python = import('python').find_installation(
  fs.exists('/usr/bin/python3') ? '/usr/bin/python3' : 'python3',
)
meson.override_find_program('python3', python)

if get_option('driver')
  other_mesa = get_option('other-mesa')
  mesa_source_dir = meson.project_source_root() / (
    other_mesa != '' ? other_mesa : 'subprojects/mesa-25.0.7'
  )

  intel_platforms = [
    'hsw', 'bdw', 'chv',
    'sklgt2', 'sklgt3', 'sklgt4', 'kblgt2', 'kblgt3', 'cflgt2', 'cflgt3', 'bxt', 'glk',
    'icl', 'ehl', 'tglgt1', 'tglgt2', 'rkl', 'adl',
  ]

  # Plain paths: our tables go into Mesa's build, so they are declared before Mesa
  # is unpacked.
  intel_xml_files = []
  foreach platform : intel_platforms
    intel_xml_files += mesa_source_dir / f'src/intel/perf/oa-@platform@.xml'
  endforeach

  if other_mesa != ''
    inc_drm_uapi = include_directories(mesa_source_dir / 'include')
    subdir('src/sim')
    subdir('tests/gl')
    subdir_done()
  endif

  subdir('src/intel/perf')
  subdir('src/gallium')

  # Mesa takes this debugging aid wherever it is installed, and has no option for
  # it. It would change the flags of every file, and be linked into the driver.
  meson.override_dependency('SPIRV-Tools', dependency('', required : false))

  # The options have a file of their own so that scripts/setup can give them to an
  # existing build folder, for which Meson does not read defaults again.
  mesa = subproject(
    'mesa',
    default_options : fs.read('subprojects/packagefiles/mesa-options.txt').split(),
  )

  # What the core's files need to be compiled and linked outside the driver.
  dep_oa_core_headers = declare_dependency(
    compile_args : mesa.get_variable('pre_args'),
    include_directories : [
      inc_oa_core,
      mesa.get_variable('inc_include'),
      mesa.get_variable('inc_src'),
      mesa.get_variable('inc_intel'),
    ],
    dependencies : [
      mesa.get_variable('idep_mesautil'),
      mesa.get_variable('idep_intel_dev'),
      cc.find_library('m'),
    ],
  )

  inc_drm_uapi = mesa.get_variable('inc_include')
  subdir('src/sim')
  subdir('src/lib')
else
  subdir('src/lib/stand_in')
endif

subdir('src/tools')
subdir('examples')

# The manual keeps the checkout's layout, so that its links lead somewhere.
doc_dir = get_option('datadir') / 'doc/crocus-perf'
install_data('CHANGELOG.md', 'CONTRIBUTING.md', 'LICENSE', 'README.md', install_dir : doc_dir)
foreach folder : ['docs', 'examples', 'include']
  install_subdir(folder, install_dir : doc_dir, exclude_files : 'meson.build')
endforeach
install_data(
  'src/sim/crocus_sim.h', 'src/sim/common/log.h', 'src/sim/common/options.h',
  install_dir : doc_dir,
  preserve_path : true,
)

if get_option('tests') and get_option('driver')
  subdir('benchmarks')
  subdir('tests')
endif
