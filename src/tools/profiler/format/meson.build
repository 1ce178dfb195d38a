# SPDX-License-Identifier: MIT

tools_sources += files('members.c', 'tables.c')
