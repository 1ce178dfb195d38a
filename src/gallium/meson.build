# SPDX-License-Identifier: MIT

subdir('intel_perf')
subdir('drivers/crocus')
subdir('drivers/iris')
