# SPDX-License-Identifier: MIT

# The layers for 32-bit x86 programs. They have the same file names as the
# 64-bit ones, and so need a folder of their own.
layers_for_32_bits = []
if host_machine.cpu_family() != 'x86_64'
  subdir_done()
endif

args_32 = [
  '-m32',
  # Use SSE instead of x87, so that doubles round as in the 64-bit layers.
  '-msse2',
  '-mfpmath=sse',
  # Realign the stack in each function that needs it, because old games and Wine
  # call libraries with a stack that is aligned to only 4 bytes.
  '-mstackrealign',
  # Silence the note, in every file, that GCC 11 changed the alignment of atomics.
  '-Wno-psabi',
]

has_32_bit_libc = cc.links('#include <errno.h>\nint main(void) { return errno; }', args : args_32, name : '32-bit programs')

if get_option('layers-32').require(
  has_32_bit_libc,
  error_message : 'The compiler cannot link 32-bit programs. Install gcc-multilib.',
).allowed()
  lib_capture_32 = static_library(
    'capture',
    kwargs : capture_arguments + {'c_args' : capture_arguments['c_args'] + args_32},
  )
  foreach name, arguments : layers
    shared_module(
      name,
      kwargs : arguments + {
        'c_args' : [arguments.get('c_args', []), args_32],
        'link_args' : [arguments.get('link_args', []), '-m32'],
      },
      link_with : lib_capture_32,
      gnu_symbol_visibility : 'hidden',
      override_options : layer_options,
      install : true,
      install_dir : layer_dir / 'lib32',
    )
  endforeach
  layers_for_32_bits = layers.keys()
elif cc.links('int nothing;', args : ['-m32', '-shared', '-nostdlib'], name : 'an empty 32-bit library')
  # The real layers cannot be built for 32 bits, or were disabled. crocus-perf
  # still names the GL layer in LD_PRELOAD, and the dynamic linker of each
  # 32-bit program would print an error if that file were missing. So build an
  # empty library in its place, which needs no 32-bit C library.
  shared_module(
    'crocus-perf-layer',
    custom_target(output : 'empty.c', command : ['echo', 'typedef int nothing;'], capture : true),
    c_args : '-m32',
    link_args : ['-m32', '-nostdlib'],
    override_options : layer_options,
    install : true,
    install_dir : layer_dir / 'lib32',
  )
  layers_for_32_bits = ['crocus-perf-layer']
endif
