/* SPDX-License-Identifier: MIT */

/* Finding counters and sets by name, and guessing what a typo meant. */

#include "library.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define MAX_NAME_B  256
#define SUGGESTIONS 3
#define FAR         UINT_MAX

/* The list to search: the device's metric sets if "sets" is true, and otherwise
 * its counters. This lets the same search code serve both lists.
 */
struct entries {
   const struct crocus_perf_device *device;
   bool sets;
   size_t count;
};

static struct entries
counters_of(const struct crocus_perf_device *device)
{
   return (struct entries){device, false, device->info.counter_count};
}

static const char *
symbol_at(const struct entries *entries, size_t i)
{
   return entries->sets ? entries->device->sets[i].symbol
                        : entries->device->counters[i].symbol;
}

static const char *
name_at(const struct entries *entries, size_t i)
{
   return entries->sets ? entries->device->sets[i].name
                        : entries->device->counters[i].name;
}

/* We avoid tolower(), because in a Turkish locale it does not map I to i. */
static int
lower(char c)
{
   return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool
is_same(const char *a, const char *b)
{
   while (*a && lower(*a) == lower(*b))
      a++, b++;
   return !*a && !*b;
}

/* Copies a name in lower case and without spaces, underscores and hyphens,
 * which users often get wrong. Returns the copy's length.
 */
static size_t
simplify(const char *name, char simple[MAX_NAME_B])
{
   size_t length = 0;
   for (; *name && length < MAX_NAME_B - 1; name++) {
      if (!strchr(" _-", *name))
         simple[length++] = lower(*name);
   }
   simple[length] = '\0';
   return length;
}

/* Returns the edit distance between two strings: the fewest insertions,
 * deletions, substitutions and swaps of adjacent characters that turn one into
 * the other.
 */
static unsigned
count_edits(const char *a, size_t a_length, const char *b, size_t b_length)
{
   unsigned rows[3][MAX_NAME_B] = {0};

   for (size_t i = 0; i <= a_length; i++) {
      unsigned *row = rows[i % 3];
      const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

      for (size_t j = 0; j <= b_length; j++) {
         if (i == 0 || j == 0) {
            row[j] = i + j;
            continue;
         }
         row[j] = MIN3(above[j] + 1, row[j - 1] + 1,
                       above[j - 1] + (a[i - 1] != b[j - 1]));
         if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
            row[j] = MIN2(row[j], two_above[j - 2] + 1);
      }
   }
   return rows[a_length % 3][b_length];
}

static unsigned
distance(const char *typed, const char *known)
{
   char a[MAX_NAME_B], b[MAX_NAME_B];
   const size_t a_length = simplify(typed, a), b_length = simplify(known, b);
   const unsigned edits = count_edits(a, a_length, b, b_length);

   return edits <= a_length / 3 + 1 || (a_length > 2 && strstr(b, a)) ? edits
                                                                      : FAR;
}

/* Iterates over the counters or metric sets whose names resemble "typed",
 * closest first. Each call replaces the previous result in *index with the
 * next, and stores its edit distance in *rank. Start with *rank = FAR. Returns
 * false when there are no more.
 */
static bool
next_nearest(const struct entries *entries, const char *typed, size_t *index,
             unsigned *rank)
{
   size_t best = 0;
   unsigned best_rank = FAR;

   for (size_t i = 0; i < entries->count; i++) {
      const unsigned by_symbol = distance(typed, symbol_at(entries, i));
      const unsigned by_name = distance(typed, name_at(entries, i));
      const unsigned own = MIN2(by_symbol, by_name);
      const bool taken =
         *rank != FAR && (own < *rank || (own == *rank && i <= *index));
      if (!taken && own < best_rank) {
         best = i;
         best_rank = own;
      }
   }
   *index = best;
   *rank = best_rank;
   return best_rank != FAR;
}

/* Returns the index of the counter or metric set with this symbol or name. If
 * there is none, it sets an error that suggests similar names, and returns
 * entries->count.
 */
static size_t
find(const struct entries *entries, const char *name)
{
   for (size_t i = 0; i < entries->count; i++) {
      if (is_same(name, symbol_at(entries, i)))
         return i;
   }
   for (size_t i = 0; i < entries->count; i++) {
      if (is_same(name, name_at(entries, i)))
         return i;
   }

   char hint[SUGGESTIONS * MAX_NAME_B] = "";
   size_t index = 0;
   unsigned rank = FAR;
   for (unsigned i = 0;
        i < SUGGESTIONS && next_nearest(entries, name, &index, &rank); i++) {
      const size_t used = strlen(hint);
      snprintf(hint + used, sizeof(hint) - used, "%s%s",
               i ? ", " : "; nearest: ", symbol_at(entries, index));
   }
   lib_set_error("no %s of %s is called '%.100s'%s",
                 entries->sets ? "metric set" : "counter",
                 entries->device->info.platform, name, hint);
   return entries->count;
}

const struct crocus_perf_counter *
crocus_perf_find_counter(const struct crocus_perf_device *device,
                         const char *name)
{
   const struct entries counters = counters_of(device);
   return crocus_perf_get_counter(device, find(&counters, name));
}

const struct crocus_perf_set *
crocus_perf_find_set(const struct crocus_perf_device *device, const char *name)
{
   const struct entries sets = {device, true, device->info.set_count};
   return crocus_perf_get_set(device, find(&sets, name));
}

size_t
crocus_perf_nearest_counters(const struct crocus_perf_device *device,
                             const char *name,
                             const struct crocus_perf_counter **nearest,
                             size_t capacity)
{
   const struct entries counters = counters_of(device);
   size_t count = 0, index = 0;
   unsigned rank = FAR;

   while (count < capacity && next_nearest(&counters, name, &index, &rank))
      nearest[count++] = &device->counters[index];
   return count;
}
