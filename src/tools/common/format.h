/* SPDX-License-Identifier: MIT */

/* Formats numbers and names for people to read. */

#pragma once

#include <stdint.h>

struct short_text {
   char text[32];
};

/* Formats a count like "12.3 k", and NaN as "-". */
struct short_text format_count(double value);

/* Formats a value with a prefix that suits its unit, like "1.25 ms", "3.1 MB"
 * or "45.3%", and NaN as "-".
 */
struct short_text format_value(double value, const char *unit);

/* Formats a count followed by "singular" if it is 1, and by "plural" otherwise,
 * as in "1 row was" or "2 rows were". Each of the two texts can have up to 10
 * characters.
 */
struct short_text format_plural(uint64_t count, const char *singular,
                                const char *plural);

/* Returns a copy of the UTF-8 text with each control character replaced by a
 * space, so that it is safe to print on a terminal. The caller frees it.
 */
char *format_printable(const char *text);

/* Returns the name in lower case and without spaces, for use as a lookup key.
 * Most of Intel's counters then have the same key for their display name ("EU
 * Active") and their identifier ("EuActive"). The caller frees it.
 */
char *format_name_key(const char *name);
