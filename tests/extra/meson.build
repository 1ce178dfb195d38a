# SPDX-License-Identifier: MIT

# The driver as -Dextra-metrics=examples/extra-metrics.xml would build it: the
# linker takes these tables, and leaves the plain ones in Mesa's archives.
shared_library(
  plain_driver.name(),
  custom_target(
    'extra_tables.c',
    input : files('../../examples/extra-metrics.xml'),
    output : 'extra_tables.c',
    depfile : 'extra_tables.d',
    command : [gen_metrics, '--extra', '@INPUT@'],
  ),
  link_args : driver_link_args,
  kwargs : mesa_compiling + driver_linking,
)
