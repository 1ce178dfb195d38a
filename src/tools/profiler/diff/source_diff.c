/* SPDX-License-Identifier: MIT */

#include "source_diff.h"

#include <string.h>

#define CONTEXT_LINES   2
#define MOST_LINES      40
#define MOST_CHARACTERS 400

/* Comparing two texts line by line needs a matrix with a cell for each pair of
 * their lines. If it would have more cells than this, the differing lines are
 * shown as one block that replaces another. */
#define MOST_CELLS 4000000

struct edit {
   char sign;
   unsigned number; /* the line's number in the new version, from 1 */
   const char *text;
};

/* The lines of one version that are still to be compared. */
struct lines {
   char **at;
   unsigned count;
};

struct script {
   GArray *edits;
   unsigned next_number;
};

static void
take_line(struct script *script, char sign, struct lines *lines)
{
   const struct edit edit = {sign, script->next_number, *lines->at++};
   lines->count--;
   script->next_number += sign != '-';
   g_array_append_val(script->edits, edit);
}

static void
take_common_line(struct script *script, struct lines *old, struct lines *new)
{
   take_line(script, ' ', new);
   old->at++;
   old->count--;
}

/* Returns a matrix whose cell [i * (new.count + 1) + j] is the length of the
 * longest common subsequence of the last i old lines and the last j new lines.
 * Returns NULL if the matrix would be too large. */
static unsigned *
count_common_lines(struct lines old, struct lines new)
{
   const size_t width = new.count + 1, cells = (old.count + 1) * width;
   unsigned *common = cells <= MOST_CELLS ? g_new0(unsigned, cells) : NULL;
   for (size_t i = 1; common && i <= old.count; i++) {
      for (size_t j = 1; j <= new.count; j++)
         common[i * width + j] =
            g_str_equal(old.at[old.count - i], new.at[new.count - j])
               ? common[(i - 1) * width + j - 1] + 1
               : MAX(common[(i - 1) * width + j], common[i * width + j - 1]);
   }
   return common;
}

static void
take_middle(struct script *script, struct lines *old, struct lines *new)
{
   unsigned *common = count_common_lines(*old, *new);
   const size_t width = new->count + 1;
   while (common && old->count && new->count) {
      const size_t cell = old->count * width + new->count;
      if (g_str_equal(*old->at, *new->at))
         take_common_line(script, old, new);
      else if (common[cell - width] >= common[cell - 1])
         take_line(script, '-', old);
      else
         take_line(script, '+', new);
   }
   g_free(common);
   while (old->count)
      take_line(script, '-', old);
   while (new->count)
      take_line(script, '+', new);
}

static GArray *
find_edits(struct lines old, struct lines new)
{
   struct script script = {g_array_new(false, false, sizeof(struct edit)), 1};
   while (old.count && new.count && g_str_equal(*old.at, *new.at))
      take_common_line(&script, &old, &new);

   unsigned common_end = 0;
   while (old.count && new.count &&
          g_str_equal(old.at[old.count - 1], new.at[new.count - 1])) {
      old.count--;
      new.count--;
      common_end++;
   }
   take_middle(&script, &old, &new);
   for (new.count = common_end; new.count;)
      take_line(&script, ' ', &new);
   return script.edits;
}

static bool
is_near_change(const GArray *edits, unsigned index)
{
   for (unsigned i = index - MIN(index, CONTEXT_LINES);
        i <= index + CONTEXT_LINES && i < edits->len; i++) {
      if (g_array_index(edits, struct edit, i).sign != ' ')
         return true;
   }
   return false;
}

static struct lines
split_lines(const char *text, char ***owner)
{
   *owner = g_strsplit(text, "\n", -1);
   for (char **line = *owner; *line; line++)
      g_strchomp(*line);
   return (struct lines){*owner, g_strv_length(*owner)};
}

GPtrArray *
source_diff(const char *before, const char *after, GPtrArray *pool)
{
   g_auto(GStrv) old = NULL;
   g_auto(GStrv) new = NULL;
   g_autoptr(GArray) edits =
      find_edits(split_lines(before, &old), split_lines(after, &new));

   GPtrArray *lines = list_new(pool, NULL);
   for (unsigned i = 0; i < edits->len; i++) {
      const struct edit *edit = &g_array_index(edits, struct edit, i);
      if (!is_near_change(edits, i))
         continue;
      if (lines->len >= MOST_LINES) {
         list_add_text(lines, "@@ further changes are left out @@");
         break;
      }
      if (!i || !is_near_change(edits, i - 1))
         list_add_text(lines, "@@ line %u @@", edit->number);

      const long length = g_utf8_strlen(edit->text, -1);
      g_autofree char *start =
         g_utf8_substring(edit->text, 0, MIN(length, MOST_CHARACTERS));
      list_add_text(lines, "%c%s%s", edit->sign, text_printable(start),
                    length > MOST_CHARACTERS ? "..." : "");
   }
   return lines;
}
