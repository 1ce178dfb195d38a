# SPDX-License-Identifier: MIT

tools_sources += files(
  'cli.c',
  'driver.c',
  'driver_trial.c',
  'format.c',
  'gl_groups.c',
  'json_output.c',
  'nearest.c',
  'options.c',
  'permission.c',
  'syntax.c',
  'syntax_json.c',
  'text_table.c',
)
tools_deps += [
  cc.find_library('m'),
  dependency('glib-2.0', version : '>= 2.68'),
  dependency('libdrm'),
  dependency('xcb'),
]

if get_option('driver')
  install_symlink(
    'libcrocus-sim.so',
    pointing_to : '../libcrocus-sim.so',
    install_dir : private_libdir / 'simulator',
  )
endif
