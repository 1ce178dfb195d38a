# SPDX-License-Identifier: MIT

# These sources need no running program, file or clock, so the tests in
# tests/stacks link them without the rest.
stack_rule_sources = files('function_names.c', 'timeline.c')

tools_sources += stack_rule_sources
tools_sources += files(
  'address_space.c',
  'binary.c',
  'call_tree.c',
  'gaps.c',
  'naming.c',
  'perf_events.c',
  'process.c',
  'sampling.c',
  'symbols.c',
  'threads.c',
  'unwind.c',
  'waits.c',
)

# libstdc++ demangles C++ names.
dep_demangler = cc.find_library('stdc++')
tools_deps += [dependency('libdw'), dependency('libelf'), dep_demangler]
