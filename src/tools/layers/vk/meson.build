# SPDX-License-Identifier: MIT

vk_xml = get_option('vk-xml')
if not fs.exists(vk_xml)
  error(f'@vk_xml@ is missing. Install Vulkan\'s headers and registry (libvulkan-dev), or name it with -Dvk-xml.')
endif

vk_lists = custom_target(
  input : ['gen_dispatch.py', vk_xml],
  output : ['vk_dispatch.inc', 'vk_work_commands.inc', 'vk_structure_sizes.inc', 'vk_format_sizes.inc'],
  command : [python, '@INPUT@', '@OUTPUT@'],
)

dep_spirv_headers = dependency('SPIRV-Headers')

# The layer links no Vulkan library, since the loader gives it the functions.
layers += {'crocus-perf-vk' : {
  'sources' : [vk_lists, files(
    'hooks/commands.c',
    'hooks/devices.c',
    'hooks/layer.c',
    'hooks/objects.c',
    'hooks/pipelines.c',
    'hooks/presents.c',
    'hooks/submits.c',
    'hooks/waits.c',
    'hooks/work.c',
    'providers/frames.c',
    'providers/own_objects.c',
    'providers/pending.c',
    'providers/recorder.c',
    'providers/records.c',
    'providers/rows.c',
    'providers/submission.c',
    'providers/values.c',
    'state/chain.c',
    'state/command_buffers.c',
    'state/device.c',
    'state/features.c',
    'state/labels.c',
    'state/pipelines.c',
    'state/query_blocks.c',
    'state/queue.c',
    'state/recording.c',
    'state/resources.c',
    'state/shader_objects.c',
    'state/shaders.c',
    'state/signals.c',
  )],
  'include_directories' : include_directories('.', '../../../../include'),
  # The loader unloads a layer with its last instance. nodelete prevents that,
  # because our handlers for exit() and fork() stay registered.
  'link_args' : ['-Wl,-z,nodelete', '-Wl,-Bsymbolic'],
  'dependencies' : [
    dep_capture,
    dep_spirv_headers,
    dependency('vulkan').partial_dependency(compile_args : true),
  ],
}}

layer_files += {'vulkan/implicit_layer.d/crocus-perf.json' : meson.current_source_dir() / 'manifest.json'}
