/* SPDX-License-Identifier: MIT */

#include "options.h"

#include <fnmatch.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

#define LONGEST_DURATION_NS (366 * 24 * 3600 * NS_PER_S)

void
split_names(GPtrArray *names, const char *list)
{
   g_auto(GStrv) words = g_strsplit(list, ",", -1);
   for (char **word = words; *word; word++) {
      if (*g_strstrip(*word))
         g_ptr_array_add(names, g_strdup(*word));
   }
}

static bool
pattern_matches(const char *pattern, const char *text)
{
   return strcasestr(text, pattern) ||
          (strpbrk(pattern, "*?[") &&
           fnmatch(pattern, text, FNM_CASEFOLD) == 0);
}

bool
pattern_finds_counter(const char *pattern, const char *symbol, const char *name,
                      const char *description)
{
   return pattern_matches(pattern, symbol) || pattern_matches(pattern, name) ||
          strcasestr(description, pattern);
}

static bool
parse_frame(char *text, uint64_t *frame)
{
   return g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, INT64_MAX, frame,
                                     NULL);
}

bool
parse_frames(const char *text, uint64_t *first, uint64_t *last)
{
   g_auto(GStrv) ends = g_strsplit(text, "-", 2);
   bool valid = ends[0] && parse_frame(ends[0], first);
   if (valid && !ends[1])
      *last = *first;
   else if (valid && !ends[1][0])
      *last = UINT64_MAX;
   else
      valid = valid && parse_frame(ends[1], last);

   if (!valid)
      cli_error("--frames takes A-B, A- or A, not '%s'", text);
   else if (*last < *first)
      cli_error("--frames %s ends before it starts", text);
   return valid && *first <= *last;
}

bool
parse_duration(const char *option, const char *text, uint64_t *duration_ns)
{
   static const struct {
      const char *name;
      double ns;
   } units[] = {{"", 1e9}, {"s", 1e9},    {"ms", 1e6},  {"us", 1e3},
                {"ns", 1}, {"min", 60e9}, {"h", 3600e9}};

   char *unit;
   const double number = g_ascii_strtod(text, &unit);
   for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
      const double ns = number * units[i].ns;
      if (strcmp(unit + strspn(unit, " "), units[i].name) == 0 && ns >= 1 &&
          ns <= (double)LONGEST_DURATION_NS) {
         *duration_ns = llround(ns);
         return true;
      }
   }
   cli_usage_error(
      "%s takes a time above 0 and up to a year, such as 2, 0.5 or "
      "10ms, not '%s'",
      option, text);
   return false;
}

bool
parse_names(const char *list, GPtrArray *names)
{
   const unsigned before = names->len;

   split_names(names, list);
   if (names->len == before)
      cli_usage_error("--counters needs at least one name");
   return names->len > before;
}

int
refuse_extra_arguments(int argc, char **argv, int allowed)
{
   if (argc - optind > allowed)
      return cli_usage_error("unexpected argument '%s'",
                             argv[optind + allowed]);
   return EXIT_SUCCESS;
}
