/* SPDX-License-Identifier: MIT */

#include "suspects.h"

static void
free_texts(struct suspect *suspect)
{
   g_free((char *)suspect->longest.call);
   g_free((char *)suspect->longest.label);
}

static void
free_suspect(void *suspect)
{
   free_texts(suspect);
   g_free(suspect);
}

void
suspects_init(struct suspects *suspects)
{
   *suspects = (struct suspects){.in_frame = g_ptr_array_new()};
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++)
      suspects->by_id[kind] = g_ptr_array_new_with_free_func(free_suspect);
}

void
suspects_clear(struct suspects *suspects)
{
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++)
      g_ptr_array_unref(suspects->by_id[kind]);
   g_ptr_array_unref(suspects->in_frame);
}

struct suspect *
suspects_find(struct suspects *suspects, const struct row *row)
{
   const enum total_kind kind = row->level == SPOOL_PASS ? TOTAL_PASS
                                : row->program           ? TOTAL_PROGRAM
                                                         : TOTAL_DRAW;
   GPtrArray *known = suspects->by_id[kind];
   while ((int)known->len <= row->ids[kind])
      g_ptr_array_add(known, g_new0(struct suspect, 1));

   struct suspect *suspect = known->pdata[row->ids[kind]];
   if (!suspect->row_count)
      g_ptr_array_add(suspects->in_frame, suspect);
   return suspect;
}

void
suspect_add_row(struct suspect *suspect, const struct row *row, double gpu_ns,
                double work_ns)
{
   if (!suspect->row_count || gpu_ns > suspect->longest_ns) {
      free_texts(suspect);
      suspect->longest_ns = gpu_ns;
      suspect->longest = row_blank(row->level);
      suspect->longest.program = row->program;
      suspect->longest.framebuffer = row->framebuffer;
      suspect->longest.call_number = row->call_number;
      suspect->longest.call = g_strdup(row->call);
      suspect->longest.label = g_strdup(
         row->level == SPOOL_DRAW ? row->label : row->framebuffer_label);
   }
   suspect->row_count++;
   suspect->gpu_ns += gpu_ns;
   suspect->work_ns += work_ns;
}

const struct suspect *
suspects_choose(const struct suspects *suspects, bool is_hitch)
{
   const struct suspect *chosen = NULL;
   double most_ns = 0;
   for (unsigned i = 0; i < suspects->in_frame->len; i++) {
      const struct suspect *suspect = suspects->in_frame->pdata[i];
      const bool has_usual =
         is_hitch && suspect->usual_serial == suspects->usual_serial;
      const double blamed_ns =
         suspect->work_ns - (has_usual ? suspect->usual_ns : 0);
      if (blamed_ns > most_ns) {
         most_ns = blamed_ns;
         chosen = suspect;
      }
   }
   return chosen;
}

void
suspects_end_frame(struct suspects *suspects, bool is_usual)
{
   suspects->usual_serial += is_usual && suspects->in_frame->len;
   for (unsigned i = 0; i < suspects->in_frame->len; i++) {
      struct suspect *suspect = suspects->in_frame->pdata[i];
      if (is_usual) {
         suspect->usual_ns = suspect->work_ns;
         suspect->usual_serial = suspects->usual_serial;
      }
      suspect->row_count = suspect->trivial_count = 0;
      suspect->gpu_ns = suspect->work_ns = 0;
   }
   g_ptr_array_set_size(suspects->in_frame, 0);
}
