/* SPDX-License-Identifier: MIT */

/*
 * `crocus-perf list` with several counters shows the replay passes that
 * `replay` would need to measure them.
 */

#pragma once

#include "catalog.h"

/* Prints which counters each replay of a trace would measure. "names" has the
 * same form as the arguments of -c. Returns an exit status.
 */
int show_passes(struct catalog *catalog, const GPtrArray *names, bool json);
