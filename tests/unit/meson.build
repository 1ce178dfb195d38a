# SPDX-License-Identifier: MIT

sanitizer_args = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all', '-g']

dep_sanitized_core = declare_dependency(
  link_with : static_library(
    'sanitized_core',
    [files_oa_core, oa_tables_c],
    c_args : sanitizer_args,
    dependencies : dep_oa_core_headers,
  ),
  compile_args : sanitizer_args,
  link_args : sanitizer_args,
  dependencies : [dep_oa_core_headers, dependency('cmocka')],
)

foreach name : [
  'clock_rate', 'context', 'history', 'mdapi', 'records', 'report', 'select',
  'stream_owner', 'sum',
]
  executable(name, f'test_@name@.c', dependencies : dep_sanitized_core)
endforeach

foreach verx10 : ['60', '70', '75', '80', '90', '110', '120']
  executable(
    f'snapshot_@verx10@',
    'test_snapshot.c',
    c_args : f'-DGFX_VERx10=@verx10@',
    dependencies : [dep_sanitized_core, mesa.get_variable('idep_genxml')],
  )
endforeach
