# SPDX-License-Identifier: MIT

# Each of the folders cl, gl and vk defines one layer, a library that
# crocus-perf loads into the profiled program. It adds an entry to `layers`: the
# library's name, and its keyword arguments for shared_module(). This file
# builds each entry for the native architecture, and lib32/ builds it again for
# 32-bit programs. A layer may link only the C library, because a 32-bit program
# or a container may have no other.
layers = {}

# The other files that a layer needs, by their path within layer_dir.
layer_files = {}

# The targets of the helper programs that crocus-perf runs. Each target installs
# itself in layer_dir.
layer_helpers = []

layer_dir = private_libdir / 'layer'

subdir('cl')
subdir('gl')
subdir('vk')

foreach name, arguments : layers
  shared_module(
    name,
    kwargs : arguments,
    link_with : lib_capture,
    gnu_symbol_visibility : 'hidden',
    override_options : layer_options,
    install : true,
    install_dir : layer_dir,
  )
endforeach

subdir('lib32')

# crocus-perf gives a layer's path as layer/$LIB/NAME, so that 32-bit and 64-bit
# processes each load the right build: the dynamic linker expands $LIB to a name
# such as lib64 or lib/i386-linux-gnu. Distributions spell that differently, and
# a container may be of another distribution than the host, so each spelling gets
# a symbolic link. The build machine's own spelling is added last and overrides
# the others, because "lib" can mean 32 or 64 bits.
trial = run_command('true', env : {'LD_DEBUG' : 'libs', 'LD_LIBRARY_PATH' : '/@$LIB@'}, check : true)
own_spelling = trial.stderr().contains('/@') ? trial.stderr().split('@')[1] : 'lib'

folder_of_spelling = {}
if host_machine.cpu_family() == 'x86_64'
  folder_of_spelling = {'lib/x86_64-linux-gnu' : '', 'lib64' : '', 'lib/i386-linux-gnu' : 'lib32', 'lib' : 'lib32'}
elif host_machine.cpu_family() == 'x86'
  folder_of_spelling = {'lib/i386-linux-gnu' : '', 'lib32' : '', 'lib' : ''}
elif meson.get_compiler('c').sizeof('void *') == 8
  folder_of_spelling = {'lib/@0@-linux-gnu'.format(host_machine.cpu_family()) : '', 'lib64' : ''}
endif
folder_of_spelling += {own_spelling : ''}

# The build folder gets the same symbolic links as the installed folder, so that
# crocus-perf can also be run without being installed. layer_links maps each
# link's path to its target.
layer_links = {}

foreach spelling, folder : folder_of_spelling
  foreach name : folder == 'lib32' ? layers_for_32_bits : layers.keys()
    target = folder / f'lib@name@.so'
    foreach level : spelling.split('/')
      target = '..' / target
    endforeach
    install_symlink(f'lib@name@.so', pointing_to : target, install_dir : layer_dir / spelling)
    layer_links += {spelling / f'lib@name@.so' : target}
  endforeach
endforeach

foreach path, file : layer_files
  install_data(file, rename : path, install_dir : layer_dir)
  layer_links += {path : file}
endforeach

foreach helper : layer_helpers
  layer_links += {fs.name(helper.full_path()) : helper.full_path()}
endforeach

foreach path, target : layer_links
  run_command('mkdir', '-p', fs.parent(meson.current_build_dir() / path), check : true)
  run_command('ln', '-sfn', target, meson.current_build_dir() / path, check : true)
endforeach
