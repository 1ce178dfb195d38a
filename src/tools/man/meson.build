# SPDX-License-Identifier: MIT

install_man('crocus-perf.1')
foreach name : [
  'compare', 'diff', 'doctor', 'exec', 'info', 'list', 'record', 'replay',
  'report', 'run', 'setup', 'top',
]
  custom_target(
    input : ['gen_man.py', command_syntax, f'crocus-perf-@name@.1'],
    output : f'crocus-perf-@name@.1',
    command : [python, '@INPUT@'],
    capture : true,
    install : true,
    install_dir : get_option('mandir') / 'man1',
  )
endforeach
