# SPDX-License-Identifier: MIT

command_syntax = custom_target(
  output : 'syntax.json',
  command : [crocus_perf_command, '--syntax-as-json'],
  capture : true,
)

foreach shell, place : {
  'bash' : 'bash-completion/completions/crocus-perf',
  'zsh' : 'zsh/site-functions/_crocus-perf',
}
  custom_target(
    input : ['gen_completion.py', command_syntax, f'crocus-perf.@shell@.in'],
    output : fs.name(place),
    command : [python, '@INPUT@', shell, '@OUTPUT@'],
    install : true,
    install_dir : get_option('datadir') / fs.parent(place),
  )
endforeach
