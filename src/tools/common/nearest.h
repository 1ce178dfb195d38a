/* SPDX-License-Identifier: MIT */

/* Guesses what a mistyped word meant. */

#pragma once

#include <glib.h>

/* "; nearest: run, top", with up to three of the known words, or "" if none is
 * near. The form is that of the library's messages about counters. The caller
 * frees it.
 */
char *nearest_hint(const char *typed, const GPtrArray *known);
