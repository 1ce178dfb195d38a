/* SPDX-License-Identifier: MIT */

/* `list` for several counters: the passes that `replay` would make for them. */

#pragma once

#include "catalog.h"

/* The names are as -c takes them. Returns an exit status. */
int show_passes(struct catalog *catalog, const GPtrArray *names, bool json);
