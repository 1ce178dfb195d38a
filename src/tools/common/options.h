/* SPDX-License-Identifier: MIT */

/* The arguments that several subcommands' options take. */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* For tables of struct option_spec. */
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

/* Appends the names of a comma-separated list. */
void split_names(GPtrArray *names, const char *list);

/* Whether it is within one of the counter's texts, or is a glob that fits its
 * symbol or name, in any letter case.
 */
bool pattern_finds_counter(const char *pattern, const char *symbol,
                           const char *name, const char *description);

/* A-B, A- or A. False after an error message. */
bool parse_frames(const char *text, uint64_t *first, uint64_t *last);

/* Seconds, with an optional unit. False after a usage error. */
bool parse_duration(const char *option, const char *text,
                    uint64_t *duration_ns);

/* As split_names(), but false after a usage error if the list is empty. */
bool parse_names(const char *list, GPtrArray *names);

/* CLI_EXIT_USAGE, after a message, if there are more operands than that. */
int refuse_extra_arguments(int argc, char **argv, int allowed);
