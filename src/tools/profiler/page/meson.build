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

tools_sources += custom_target(
  input : ['embed.py', 'report.html', 'report.css', page_library_files],
  output : 'report_page.c',
  depfile : 'report_page.d',
  command : [python, '@INPUT@', find_program('esbuild'), '@DEPFILE@', '@OUTPUT@'],
)
