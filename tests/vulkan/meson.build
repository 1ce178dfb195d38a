# SPDX-License-Identifier: MIT

glslang = find_program('glslangValidator')
vulkan_shaders = []
foreach name : ['fill.comp', 'long.frag', 'shade.frag', 'triangle.vert']
  vulkan_shaders += custom_target(
    input : 'shaders' / name,
    output : f'@name@.h',
    depend_files : 'shaders/work.glsl',
    # -g embeds the source, which only the fragment shaders are to have.
    command : [
      glslang, '-V', '--quiet', name.endswith('.frag') ? ['-g'] : [],
      '--vn', name.underscorify(), '-o', '@OUTPUT@', '@INPUT@',
    ],
  )
endforeach

vulkan_args = ['-D_GNU_SOURCE', '-Wno-missing-braces', '-Wno-missing-field-initializers']
deps_vulkan = [dependency('vulkan'), dependency('xcb'), dependency('threads')]
lib_vulkan_harness = static_library(
  'harness',
  ['harness.c', 'harness_window.c', vulkan_shaders],
  c_args : vulkan_args,
  dependencies : deps_vulkan,
)

vulkan_programs = {
  'scenes' : 'scenes.c',
  'small_draws' : 'small_draws.c',
  'subject' : ['subject.c', 'subject_presenting.c', 'subject_recording.c', 'subject_submitting.c'],
}
foreach name, sources : vulkan_programs
  executable(name, sources, c_args : vulkan_args, link_with : lib_vulkan_harness, dependencies : deps_vulkan)
endforeach

shared_module(
  'mock_driver',
  'mock_driver.c',
  c_args : '-D_GNU_SOURCE',
  gnu_symbol_visibility : 'hidden',
  dependencies : [dependency('vulkan').partial_dependency(compile_args : true), dependency('threads')],
)
