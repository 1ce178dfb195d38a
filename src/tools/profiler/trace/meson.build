# SPDX-License-Identifier: MIT

tools_sources += gl_call_lists[2]
tools_sources += files('replay.c', 'trace_lists.c', 'trace_scanner.c', 'trace_stream.c')
tools_deps += dependency('snappy')
