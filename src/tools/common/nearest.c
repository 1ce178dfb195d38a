/* SPDX-License-Identifier: MIT */

#include "nearest.h"

#include <string.h>

#define MAX_SUGGESTIONS 3
#define MAX_WORD_B      64
#define FAR             G_MAXUINT

/* Returns the fewest edits that turn one word into the other. An edit inserts,
 * deletes or changes a letter, or swaps two adjacent letters.
 */
static unsigned
edit_distance(const char *from, const char *to)
{
   const size_t height = strlen(from), width = strlen(to);
   guint8 cost[MAX_WORD_B + 1][MAX_WORD_B + 1] = {0};
   for (size_t y = 0; y <= height; y++)
      cost[y][0] = y;
   for (size_t x = 0; x <= width; x++)
      cost[0][x] = x;

   for (size_t y = 1; y <= height; y++) {
      for (size_t x = 1; x <= width; x++) {
         const int changed = cost[y - 1][x - 1] + (from[y - 1] != to[x - 1]);
         const int resized = MIN(cost[y - 1][x], cost[y][x - 1]) + 1;
         const gboolean is_swap = y > 1 && x > 1 && from[y - 1] == to[x - 2] &&
                                  from[y - 2] == to[x - 1];
         const int swapped = is_swap ? cost[y - 2][x - 2] + 1 : changed;
         cost[y][x] = MIN(MIN(changed, resized), swapped);
      }
   }
   return cost[height][width];
}

/* Returns the edit distance between the words, ignoring case and leading
 * dashes, or FAR if they are too different. If "typed" is a prefix of "known",
 * that counts as one edit.
 */
static unsigned
distance(const char *typed, const char *known)
{
   g_autofree char *from = g_ascii_strdown(typed + strspn(typed, "-"), -1);
   g_autofree char *to = g_ascii_strdown(known + strspn(known, "-"), -1);
   const size_t length = strlen(from);
   if (!length || length > MAX_WORD_B || strlen(to) > MAX_WORD_B)
      return FAR;

   const unsigned edits = edit_distance(from, to);
   if (g_str_has_prefix(to, from))
      return MIN(edits, 1);
   return edits <= length / 3 + 1 && edits < length ? edits : FAR;
}

char *
nearest_hint(const char *typed, const GPtrArray *known)
{
   unsigned least = FAR;
   for (unsigned i = 0; i < known->len; i++) {
      const unsigned edits = distance(typed, known->pdata[i]);
      least = MIN(least, edits);
   }

   GString *hint = g_string_new(NULL);
   unsigned count = 0;
   for (unsigned i = 0; least != FAR && i < known->len; i++) {
      if (distance(typed, known->pdata[i]) == least && count < MAX_SUGGESTIONS)
         g_string_append_printf(hint, "%s%s", count++ ? ", " : "; nearest: ",
                                (const char *)known->pdata[i]);
   }
   return g_string_free(hint, FALSE);
}
