/* SPDX-License-Identifier: MIT */

#include "culprit.h"

#include <inttypes.h>

#include "common/format.h"

/* Of the frame's GPU time, for one program or pass to take the blame. */
#define LEAST_SHARE 0.1

/* Of an activity's time, for its longest call to tell the whole story. */
#define MOST_OF_IT 0.8

void
candidates_init(struct candidates *candidates)
{
   *candidates = (struct candidates){
      g_hash_table_new_full(NULL, NULL, NULL, g_free), g_ptr_array_new()};
}

void
candidates_clear(struct candidates *candidates)
{
   g_hash_table_unref(candidates->by_total);
   g_ptr_array_unref(candidates->in_frame);
}

struct candidate *
candidates_find(struct candidates *candidates, const struct totals *totals,
                const struct row *row)
{
   struct total *total = total_of(totals, row,
                                  row->level == SPOOL_PASS ? TOTAL_PASS
                                  : row->program > 0       ? TOTAL_PROGRAM
                                                           : TOTAL_DRAW);
   struct candidate *candidate =
      g_hash_table_lookup(candidates->by_total, total);
   if (!candidate) {
      candidate = g_new0(struct candidate, 1);
      g_hash_table_insert(candidates->by_total, total, candidate);
   }
   if (!candidate->row_count)
      g_ptr_array_add(candidates->in_frame, candidate);
   return candidate;
}

void
candidate_add_row(struct candidate *candidate, const struct row *row,
                  double gpu_ns, double work_ns)
{
   if (!candidate->row_count++ || gpu_ns > candidate->longest_ns) {
      candidate->longest_ns = gpu_ns;
      candidate->longest = *row;
   }
   candidate->gpu_ns += gpu_ns;
   candidate->work_ns += work_ns;
}

void
candidates_end_frame(struct candidates *candidates, bool is_usual)
{
   candidates->usual_serial += is_usual && candidates->in_frame->len;
   FOR_EACH(struct candidate, candidate, candidates->in_frame) {
      if (is_usual) {
         candidate->usual_ns = candidate->work_ns;
         candidate->usual_serial = candidates->usual_serial;
      }
      candidate->row_count = candidate->trivial_count = 0;
      candidate->gpu_ns = candidate->work_ns = 0;
   }
   g_ptr_array_set_size(candidates->in_frame, 0);
}

/* In a hitch the one whose work grew most, and else the one with the most work.
 */
static const struct candidate *
choose(const struct candidates *candidates, bool is_hitch)
{
   const struct candidate *chosen = NULL;
   double most_ns = 0;
   FOR_EACH(const struct candidate, candidate, candidates->in_frame) {
      const bool has_usual =
         is_hitch && candidate->usual_serial == candidates->usual_serial;
      const double blamed_ns =
         candidate->work_ns - (has_usual ? candidate->usual_ns : 0);
      if (blamed_ns > most_ns) {
         most_ns = blamed_ns;
         chosen = candidate;
      }
   }
   return chosen;
}

static void
append_object(GString *text, const char *kind, int64_t name, const char *label)
{
   g_string_append_printf(text, "%s %" PRId64, kind, name);
   if (label[0])
      g_string_append_printf(text, " \"%s\"", label);
}

static void
append_time_and_place(GString *text, const struct culprit *culprit)
{
   g_string_append_printf(text, ", %s",
                          format_value(culprit->time_ns, "ns").text);
   if (culprit->call_number != NONE)
      g_string_append_printf(text, ", at call %" PRId64, culprit->call_number);
}

static struct culprit
blame_candidate(GString *text, const struct candidate *candidate)
{
   const struct row *row = &candidate->longest;
   const bool is_draw = row->level == SPOOL_DRAW;
   const struct culprit culprit = {
      .call = row->call,
      .program = is_draw && row->program > 0 ? row->program : NONE,
      .label = is_draw ? row->label : row->framebuffer_label,
      .size_B = NAN,
      .time_ns = floor(candidate->gpu_ns),
      .call_number = row->call_number,
      .code_key = is_draw ? row->code_key : 0,
   };

   if (candidate->row_count > 1)
      g_string_printf(text, "%" PRIu64 " %s", candidate->row_count,
                      is_draw ? "draws" : "passes");
   else
      g_string_assign(text, is_draw ? row->call : "the pass");

   if (!is_draw)
      append_object(text, " on framebuffer", row->framebuffer, culprit.label);
   else if (culprit.program != NONE)
      append_object(text, " with shader program", row->program, row->label);
   else if (candidate->row_count > 1)
      g_string_append_printf(text, " by %s", row->call);
   append_time_and_place(text, &culprit);
   return culprit;
}

/* Says so if the longest call is only one of many. Their size may be 0. */
static struct culprit
blame_call(GString *text, const struct frame *frame,
           enum spool_activity activity, double size_B)
{
   const struct culprit *call = &frame->longest_call[activity];
   const double all_ns = frame->time_ns[activity];
   if (!call->call)
      return *call;

   if (activity == SPOOL_IN_COMPILE && (call->program > 0 || call->shader)) {
      append_object(text, call->program > 0 ? "shader program" : "shader",
                    call->program > 0 ? call->program : call->shader,
                    call->label);
      g_string_append(text, " in ");
   }
   g_string_append(text, call->call);
   if (call->size_B > 0)
      g_string_append_printf(text, " of %s",
                             format_value(call->size_B, "bytes").text);
   append_time_and_place(text, call);

   if (frame->call_counts[activity] > 1 &&
       call->time_ns < MOST_OF_IT * all_ns) {
      g_string_append_printf(text, "; %" PRIu32 " such calls took %s",
                             frame->call_counts[activity],
                             format_value(all_ns, "ns").text);
      if (size_B > 0)
         g_string_append_printf(text, " for %s",
                                format_value(size_B, "bytes").text);
   }
   const double whole_ns = frame->cause_ns[CAUSE_COMPILE];
   if (activity == SPOOL_IN_COMPILE && all_ns < MOST_OF_IT * whole_ns)
      g_string_append_printf(text, "; then a wait of %s for the driver",
                             format_value(whole_ns - all_ns, "ns").text);
   return *call;
}

struct culprit
culprit_of(const struct frame *frame, const struct candidates *candidates)
{
   const struct candidate *candidate = choose(candidates, frame->is_hitch);
   const double cause_ns = frame->cause_ns[frame->cause];
   g_autoptr(GString) text = g_string_new(NULL);
   struct culprit culprit = {0};

   if (frame->cause == CAUSE_GPU && candidate &&
       candidate->gpu_ns >= LEAST_SHARE * cause_ns) {
      culprit = blame_candidate(text, candidate);
   } else if (frame->cause == CAUSE_COMPILE) {
      culprit = blame_call(text, frame, SPOOL_IN_COMPILE, 0);
   } else if (frame->cause == CAUSE_UPLOAD) {
      culprit = blame_call(text, frame, SPOOL_IN_UPLOAD, frame->upload_B);
   } else if (frame->cause == CAUSE_READBACK) {
      /* The GPU's part of a wait is not in this cause. */
      culprit =
         frame->time_ns[SPOOL_IN_READBACK] >= cause_ns / 2
            ? blame_call(text, frame, SPOOL_IN_READBACK, frame->readback_B)
            : blame_call(text, frame, SPOOL_IN_WAIT, 0);
   } else if (frame->cause == CAUSE_DRAW_CALLS && frame->row.draw_count > 1) {
      culprit = (struct culprit){NULL, "", NONE, 0, "", NAN, cause_ns, NONE};
      g_string_printf(text, "%" PRId64 " draws", frame->row.draw_count);
      append_time_and_place(text, &culprit);
   }
   culprit.text = text->len ? text_keep(text->str) : NULL;
   return culprit;
}
