/* SPDX-License-Identifier: MIT */

/* The driver that a context really had, which need not be the one offered. */

#pragma once

#include "profiler/cursor.h"

/* For a SPOOL_CONTEXT record: "system", "crocus" or "iris", or "unknown" if our
 * Mesa did not tell which of its two drivers ran.
 */
const char *driver_used_by(const struct profile *profile,
                           const struct record *context);
