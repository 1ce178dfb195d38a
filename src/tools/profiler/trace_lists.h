/* SPDX-License-Identifier: MIT */

/* Makes the index that tells the layer a trace's call numbers and object names.
 * layers/gl/trace_index.h has its layout.
 */

#pragma once

#include <glib.h>

#include "capture/spool.h"

/* Reads as much of the trace as the options ask for. NULL if apitrace cannot be
 * run.
 */
GBytes *trace_lists_make(const char *trace,
                         const struct spool_options *options);
