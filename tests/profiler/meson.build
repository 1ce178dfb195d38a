# SPDX-License-Identifier: MIT

# As a program, and as a plug-in.
foreach kind : ['executable', 'shared_library']
  build_target(
    'subject',
    files(
      'subject.c',
      'subject_calls.c',
      'subject_drawing.c',
      'subject_hazards.c',
      'subject_lifetime.c',
      'subject_state.c',
      'subject_window.c',
    ),
    target_type : kind,
    c_args : '-D_GNU_SOURCE',
    dependencies : [deps_gl, dependency('dl'), dependency('threads')],
  )
endforeach

foreach name : ['subject_glx', 'subject_glx_order']
  executable(name, f'@name@.c', dependencies : [dependency('gl'), dependency('x11')])
endforeach

executable('subject_weak', 'subject_weak.c')

foreach name : ['fake_disjoint', 'fragment_blocks']
  shared_module(
    name,
    f'@name@.c',
    c_args : '-D_GNU_SOURCE',
    link_args : '-Wl,-soname,libGLESv1_CM.so.1',
  )
endforeach

foreach name : ['close_draws', 'fragment_counts', 'given_shaders', 'recipe', 'scenes', 'small_draws', 'unseen', 'windows']
  executable(name, f'@name@.c', 'subject_window.c', c_args : '-D_GNU_SOURCE', dependencies : [deps_gl, dependency('threads')])
endforeach

executable('plug_in_host', 'plug_in.c', c_args : '-D_GNU_SOURCE', build_rpath : '$ORIGIN')
shared_library(
  'plug_in',
  ['plug_in.c', 'subject_window.c'],
  c_args : ['-D_GNU_SOURCE', '-DIS_PLUG_IN'],
  dependencies : deps_gl,
)

# As a game is built for release: the profiler must do without frame pointers.
foreach name, source : {'cpu_scenes' : 'cpu_scenes.c', 'cpu_scenes_cpp' : 'cpu_scenes.cpp'}
  executable(
    name,
    source,
    'subject_window.c',
    c_args : ['-D_GNU_SOURCE', '-fomit-frame-pointer'],
    cpp_args : '-fomit-frame-pointer',
    dependencies : [deps_gl, dependency('threads')],
    override_options : ['optimization=2', 'debug=true'],
  )
endforeach
