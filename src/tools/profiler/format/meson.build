# SPDX-License-Identifier: MIT

tools_sources += files('members.c', 'stack_tables.c', 'tables.c')
