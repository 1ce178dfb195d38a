# SPDX-License-Identifier: MIT

tools_sources += files('diff.c', 'gate.c', 'movers.c', 'noise.c', 'side.c')
