/* SPDX-License-Identifier: MIT */

/* Suggests corrections for a mistyped word. */

#pragma once

#include <glib.h>

/* Returns text to append to an error message, such as "; nearest: run, top",
 * with up to three of the known words. Returns "" if none is similar.
 * libcrocus-perf suggests counters in the same form. The caller frees the text.
 */
char *nearest_hint(const char *typed, const GPtrArray *known);
