# SPDX-License-Identifier: MIT

files_stream_holders = files('doctor/holders.c')

tools_sources += files_stream_holders
tools_sources += files(
  'common.c',
  'doctor/checks.c',
  'doctor/command.c',
  'doctor/findings.c',
  'doctor/measurements.c',
  'doctor/preemption.c',
  'doctor/runner.c',
  'doctor/unknowns.c',
  'info.c',
  'list.c',
  'record.c',
  'report.c',
  'rows.c',
  'top.c',
  'top_screen.c',
  'upload.c',
)
tools_deps += [dependency('curses'), dependency('libdrm_intel')]

# The systemd service is installed, but enabling it is left to the administrator.
configure_file(
  input : 'crocus-perf-setup.service.in',
  output : 'crocus-perf-setup.service',
  configuration : {'bindir' : get_option('prefix') / get_option('bindir')},
  install_dir : 'lib/systemd/system',
)
