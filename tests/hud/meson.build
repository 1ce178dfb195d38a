# SPDX-License-Identifier: MIT

executable('splash', 'splash.c', dependencies : [dependency('epoxy'), dependency('dl')])
