/* SPDX-License-Identifier: MIT */

/*
 * `crocus-perf list` with several counters shows the replay passes that
 * `replay` would need to measure them.
 */

#pragma once

#include "catalog.h"

/* Prints how many times `crocus-perf replay` would play a trace to measure the
 * named counters, and which counters it would measure each time. "names" has
 * counter names or definitions, as given to the option -c. Returns an exit
 * status.
 */
int show_passes(struct catalog *catalog, const GPtrArray *names, bool json);
