# SPDX-License-Identifier: MIT

subdir('apitrace')
subdir('fuzz')
subdir('unit')
subdir('gl')
subdir('hud')
subdir('profiler')
subdir('opencl')
subdir('library')
subdir('command')
subdir('extra')
subdir('sim')
subdir('desktop')
