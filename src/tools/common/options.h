/* SPDX-License-Identifier: MIT */

/* Options that several subcommands share, and parsers for their values. */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The descriptions of options that several subcommands share. Each macro is an
 * initializer of struct option_spec, for use in a subcommand's array of
 * options.
 */
#define OPTION_FRAMES                                                          \
   {                                                                           \
      "frames", 'F', "A-B",                                                    \
         .help = "only these frames, counted from 0; also A- or A"             \
   }
#define OPTION_PROFILE_OUTPUT                                                  \
   {                                                                           \
      "output", 'o', "FILE",                                                   \
         "write .csv, .json, .trace.json, .html, .folded or .txt instead of "  \
         "a "                                                                  \
         "summary; "                                                           \
         "may be repeated",                                                    \
         .is_letter = true, .kind = VALUE_FILE                                 \
   }

#define OPTION_NO_SOURCES                                                      \
   {                                                                           \
      "no-sources", 'O',                                                       \
         .help = "leave the sources of shaders and kernels out"                \
   }

#define NS_PER_S  UINT64_C(1000000000)
#define NS_PER_MS UINT64_C(1000000)

/* Splits a comma-separated list, and appends a copy of each name to "names". */
void split_names(GPtrArray *names, const char *list);

/* Whether a search pattern matches a counter, ignoring case. It matches if it
 * is a substring of the symbol (the counter's identifier), name or description,
 * or a glob that matches the symbol or name.
 */
bool pattern_finds_counter(const char *pattern, const char *symbol,
                           const char *name, const char *description);

/* Parses a range of frames: A-B, A- or A. If it is invalid, prints an error and
 * returns false.
 */
bool parse_frames(const char *text, uint64_t *first, uint64_t *last);

/* Parses a duration, which is in seconds unless it has a unit such as "ms". If
 * it is invalid, prints a usage error and returns false.
 */
bool parse_duration(const char *option, const char *text,
                    uint64_t *duration_ns);

/* Parses the value of --counters, a comma-separated list, and appends a copy of
 * each name to "names". If the list has no name, prints a usage error and
 * returns false.
 */
bool parse_names(const char *list, GPtrArray *names);

/* If more than "allowed" arguments remain in argv after the options, prints an
 * error and returns CLI_EXIT_USAGE. Otherwise returns EXIT_SUCCESS.
 */
int refuse_extra_arguments(int argc, char **argv, int allowed);
