# SPDX-License-Identifier: MIT

# The tests compile these again with other options.
as_a_game = ['-D_GNU_SOURCE', '-O2', '-g', '-fomit-frame-pointer']
foreach source : ['activities.c', 'hazards.c', 'names.cpp']
  executable(fs.stem(source), source, c_args : as_a_game, cpp_args : as_a_game, dependencies : dependency('threads'))
endforeach
foreach name : ['first', 'second']
  shared_module(f'@name@_plug_in', 'plug_in.c', c_args : [as_a_game, f'-DWORK=work_of_@name@'])
endforeach

executable(
  'drawing',
  'drawing.c',
  '../profiler/subject_window.c',
  c_args : as_a_game,
  dependencies : [deps_gl, dependency('threads')],
)
executable('with_method', 'with_method.c', c_args : '-D_GNU_SOURCE')

executable(
  'test_stack_rules',
  'test_stack_rules.c',
  stack_rule_sources,
  files(
    '../../src/tools/common/format.c',
    '../../src/tools/profiler/model/pool.c',
    '../../src/tools/profiler/model/sample_store.c',
  ),
  c_args : [sanitizer_args, '-D_GNU_SOURCE', '-Wno-missing-field-initializers'],
  link_args : sanitizer_args,
  include_directories : include_directories('../../src/tools'),
  dependencies : [cc.find_library('m'), dependency('cmocka'), dependency('glib-2.0'), dep_demangler],
)
