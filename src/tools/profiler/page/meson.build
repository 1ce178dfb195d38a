# SPDX-License-Identifier: MIT

# Each library's file, with the Debian package that has it.
page_libraries = {
  'dygraphs/dygraph.min.css' : 'libjs-dygraphs',
  'dygraphs/dygraph.min.js' : 'libjs-dygraphs',
  'jquery/jquery.min.js' : 'libjs-jquery',
  'jquery-datatables/jquery.dataTables.min.js' : 'libjs-jquery-datatables',
  'pako/dist/pako_inflate.min.js' : 'node-pako',
}

page_library_files = []
foreach library, package : page_libraries
  candidates = [get_option('dygraphs-dir') / fs.name(library)]
  foreach folder : get_option('javascript-dirs')
    candidates += [folder / library, folder / fs.name(library)]
  endforeach

  found = []
  foreach candidate : candidates
    if fs.exists(candidate)
      found += candidate
    endif
  endforeach
  if found.length() == 0
    error(
      f'The HTML report needs @library@. Install @package@, or name a folder ' +
      'that has the file with -Djavascript-dirs.',
    )
  endif
  page_library_files += found[0]
endforeach

page_script = custom_target(
  input : 'main.js',
  output : 'report.js',
  depend_files : files(
    'address.js',
    'analysis/opencl_time.js',
    'analysis/opencl_totals.js',
    'analysis/range.js',
    'analysis/statistics.js',
    'analysis/totals.js',
    'analysis/verdict.js',
    'cards/counters.js',
    'cards/draw_state.js',
    'cards/frames.js',
    'cards/opencl.js',
    'cards/rows.js',
    'cards/shaders.js',
    'cards/totals.js',
    'cards/verdict.js',
    'data/column_table.js',
    'data/names.js',
    'data/profile.js',
    'format.js',
    'header.js',
    'views/frame.js',
    'views/kernel.js',
    'views/lists.js',
    'views/overview.js',
    'views/row.js',
    'views/run.js',
    'views/subject.js',
    'widgets/causes.js',
    'widgets/counters.js',
    'widgets/elements.js',
    'widgets/graph.js',
    'widgets/lifetime.js',
    'widgets/links.js',
    'widgets/table.js',
  ),
  command : [
    find_program('esbuild'),
    '@INPUT@',
    '--bundle',
    '--minify',
    '--log-level=warning',
    '--outfile=@OUTPUT@',
  ],
)

tools_sources += custom_target(
  input : ['embed.py', 'report.html', 'report.css', page_script, page_library_files],
  output : 'report_page.c',
  command : [python, '@INPUT@', '@OUTPUT@'],
)
