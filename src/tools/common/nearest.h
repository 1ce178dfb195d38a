/* SPDX-License-Identifier: MIT */

/* Suggests corrections for a mistyped word. */

#pragma once

#include <glib.h>

/* Suggests corrections for the mistyped word "typed", from the strings in
 * "known". Returns text to append to an error message, such as "; nearest: run,
 * top", with up to three of them, or "" if none is similar. The caller frees
 * the text.
 */
char *nearest_hint(const char *typed, const GPtrArray *known);
