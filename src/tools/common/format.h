/* SPDX-License-Identifier: MIT */

/* Numbers and labels for people to read. */

#pragma once

struct short_text {
   char text[32];
};

/* "12.3 k". Both give "-" for NaN. */
struct short_text format_count(double value);

/* Scaled to suit the unit: "1.25 ms", "3.1 MB", "45.0%". */
struct short_text format_value(double value, const char *unit);

/* UTF-8 without the control characters that would drive a terminal. */
char *format_printable(const char *text);

/* Without spaces and capitals, which makes most of Intel's names equal their
 * symbols. The caller frees it.
 */
char *format_name_key(const char *name);
