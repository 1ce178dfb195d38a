# SPDX-License-Identifier: MIT

# As a program, and as a plug-in.
foreach kind : ['executable', 'shared_library']
  build_target(
    'subject',
    files(
      'subject.c',
      'subject_drawing.c',
      'subject_lifetime.c',
      'subject_state.c',
      'subject_window.c',
    ),
    target_type : kind,
    c_args : '-D_GNU_SOURCE',
    dependencies : [deps_gl, dependency('dl'), dependency('threads')],
  )
endforeach

executable('subject_glx', 'subject_glx.c', dependencies : [dependency('gl'), dependency('x11')])

executable(
  'scenes',
  files('scenes.c', 'subject_window.c'),
  c_args : '-D_GNU_SOURCE',
  dependencies : deps_gl,
)

executable(
  'recipe',
  files('recipe.c', 'subject_window.c'),
  c_args : '-D_GNU_SOURCE',
  dependencies : deps_gl,
)
