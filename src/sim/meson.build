# SPDX-License-Identifier: MIT

sim_known_sets = custom_target(
  'sim_known_sets.c',
  input : 'gen_known_sets.py',
  output : 'sim_known_sets.c',
  command : [python, '@INPUT@', '@OUTPUT@', intel_xml_files],
)

libcrocus_sim = shared_library(
  'crocus-sim',
  files(
    'clock.c',
    'commands.c',
    'configs.c',
    'context.c',
    'counters.c',
    'device.c',
    'execbuf.c',
    'fence.c',
    'files.c',
    'gem.c',
    'gpu.c',
    'ioctl.c',
    'log.c',
    'memory.c',
    'model.c',
    'oa_buffer.c',
    'options.c',
    'params.c',
    'parser.c',
    'registers.c',
    'root.c',
    'shim_fds.c',
    'shim_paths.c',
    'sim.c',
    'state.c',
    'stream.c',
    'wiring.c',
    'work.c',
  ),
  sim_known_sets,
  # The shim defines open and open64 side by side, so libc's headers must not
  # rename or wrap either.
  c_args : [
    '-D_GNU_SOURCE',
    '-U_FILE_OFFSET_BITS',
    '-U_TIME_BITS',
    '-U_FORTIFY_SOURCE',
    '-Wall',
    '-Wextra',
    '-Wno-unused-parameter',
  ],
  # Its own calls to open() or close() must not wander into a sanitizer and back.
  link_args : ['-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete'],
  include_directories : mesa.get_variable('inc_include'),
  dependencies : [dependency('threads'), cc.find_library('dl', required : false)],
  gnu_symbol_visibility : 'hidden',
  override_options : ['b_sanitize=none'],
  install : true,
  install_dir : private_libdir,
)

inc_crocus_sim = include_directories('.')
