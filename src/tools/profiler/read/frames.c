/* SPDX-License-Identifier: MIT */

#include "frames.h"

#include <string.h>

#include "profiler/model/row_sum.h"

/* Describes an element of row::values that holds the metric frame_time or
 * cpu_time. Several contexts can share a thread, so adding these times over the
 * contexts would count some time twice. A frame instead takes them from just
 * one of its contexts, and "of_frame" is the value that was taken.
 */
struct clock_value {
   unsigned index;
   bool is_frame_time; /* if false, it is cpu_time */
   double of_frame;
};

struct frame_adder {
   const struct columns *columns;
   bool are_whole;
   const struct visitor *visitor;
   GPtrArray *clock_values;

   /* The following members sum the measurements that one context, rows_context,
    * has made in the current frame. When frame_adder_take_part() is told that
    * this context's work in the frame is complete, it adds the sum to the
    * frame, and resets it.
    */
   int64_t rows_context;
   const char *rows_status;
   struct row_sum rows;
   double *rows_values;

   struct frame frame;
   struct row_sum parts;

   /* The frame's values. They are copied from the first context that worked in
    * the frame, and replaced by the sum if several did.
    */
   double *values;

   bool lacks_part;
};

struct frame_adder *
frame_adder_new(const struct columns *columns, int64_t run, bool are_whole,
                const struct visitor *visitor)
{
   struct frame_adder *adder = g_new(struct frame_adder, 1);
   *adder = (struct frame_adder){
      .columns = columns,
      .are_whole = are_whole,
      .visitor = visitor,
      .clock_values = g_ptr_array_new_with_free_func(g_free),
      .rows_status = STATUS_EXACT,
      .rows_values = g_new(double, value_count(columns)),
      .frame = frame_blank(columns),
      .values = g_new(double, value_count(columns)),
   };
   adder->frame.run = run;
   row_sum_init(&adder->rows, columns);
   row_sum_init(&adder->parts, columns);

   for (unsigned i = 0; i < value_count(columns); i++) {
      const char *symbol = value_metric(columns, i)->symbol;
      const bool is_frame_time = g_str_equal(symbol, "frame_time");
      if (is_frame_time || g_str_equal(symbol, "cpu_time"))
         list_add(adder->clock_values, (struct clock_value){i, is_frame_time});
   }
   return adder;
}

static void
forget_rows(struct frame_adder *adder)
{
   row_sum_reset(&adder->rows);
   adder->rows_status = STATUS_EXACT;
}

/* Discards the running sum of one context's measurements in the current frame.
 * If the sum is not empty, the record that marks the end of that context's
 * frame never arrived, as happens after a crash. Some measurements may then be
 * missing, so the frame is marked as incomplete.
 */
static void
drop_unfinished_part(struct frame_adder *adder)
{
   adder->lacks_part |= adder->rows.count > 0;
   forget_rows(adder);
}

static void
end_frame(struct frame_adder *adder)
{
   struct row *row = &adder->frame.row;
   double *values = adder->values;
   drop_unfinished_part(adder);

   if (adder->parts.count > 1)
      row_sum_whole(&adder->parts, values);
   if (adder->lacks_part) {
      row->status = STATUS_INCOMPLETE;
      for (unsigned i = 0; i < value_count(adder->columns); i++)
         values[i] = NAN;
   }
   if (adder->parts.count && adder->visitor->frame) {
      FOR_EACH(const struct clock_value, clock, adder->clock_values)
         values[clock->index] = clock->of_frame;
      values_derive(adder->columns, values);
      adder->frame.upload_B += adder->frame.device_work[SPOOL_IN_UPLOAD].size_B;
      adder->frame.readback_B +=
         adder->frame.device_work[SPOOL_IN_READBACK].size_B;
      row->values = values;
      adder->visitor->frame(&adder->frame, adder->visitor->data);
   }
   row_sum_reset(&adder->parts);
   adder->lacks_part = false;
}

static void
move_to(struct frame_adder *adder, const struct row *row, int64_t run)
{
   if (row->frame != adder->frame.row.frame || run != adder->frame.run)
      end_frame(adder);
   else if (row->context != adder->rows_context && !adder->are_whole)
      drop_unfinished_part(adder);
   adder->frame.row.frame = row->frame;
   adder->frame.run = run;
   adder->rows_context = row->context;
}

void
frame_adder_take_row(struct frame_adder *adder, struct row *row)
{
   move_to(adder, row, adder->frame.run);
   const int gpu_time = adder->columns->known[KNOWN_GPU_TIME];
   const double *values = row->values;
   if (gpu_time != NONE && isnan(values[gpu_time]) && row_is_enclosed(row)) {
      values = memcpy(adder->rows_values, values,
                      value_count(adder->columns) * sizeof(double));
      adder->rows_values[gpu_time] = 0;
   }
   row_sum_add(&adder->rows, values);
   adder->rows_status = status_of_both(adder->rows_status, row->status);
   if (adder->visitor->row)
      adder->visitor->row(row, adder->visitor->data);
}

static const double *
values_of_part(struct frame_adder *adder, const struct frame *part)
{
   if (part->row.values)
      return part->row.values;

   /* "part" is one context's share of a frame, and has no values of its own.
    * Compute them by adding up that context's measurements. frame_time and
    * cpu_time are taken from the times in "part" instead, because a sum over
    * the draws would miss the time between the draws.
    */
   row_sum_whole(&adder->rows, adder->rows_values);
   FOR_EACH(const struct clock_value, clock, adder->clock_values)
      adder->rows_values[clock->index] =
         clock->is_frame_time ? part->frame_ns : part->row.cpu_ns;
   return adder->rows_values;
}

/* "part" and "best" are two contexts' shares of one frame. Returns whether the
 * frame should take its times from "part" instead of "best". The first choice
 * is the context that swapped buffers. The second is a context for which it was
 * recorded how its thread spent the frame (time_ns). Otherwise the context with
 * more CPU time is chosen.
 */
static bool
has_better_times(const struct frame *part, const struct frame *best)
{
   if (part->frame_ns > 0 || best->frame_ns > 0)
      return part->frame_ns > fmax(best->frame_ns, 0);
   if (isnan(part->time_ns[0]) != isnan(best->time_ns[0]))
      return isnan(best->time_ns[0]);
   return part->row.cpu_ns > best->row.cpu_ns;
}

static void
add_device_work(struct device_work *sum, const struct device_work *part)
{
   if (part->count &&
       (!sum->count || part->longest.time_ns > sum->longest.time_ns))
      sum->longest = part->longest;
   sum->count += part->count;
   sum->time_ns += part->time_ns;
   sum->size_B += part->size_B;
}

void
frame_adder_take_part(struct frame_adder *adder, const struct frame *part)
{
   const int64_t run = adder->are_whole ? part->run : adder->frame.run;
   move_to(adder, &part->row, run);
   const double *values = values_of_part(adder, part);
   struct frame *frame = &adder->frame;

   struct row sum = part->row;
   int64_t context_count = part->context_count;
   sum.status = status_of_both(sum.status, adder->rows_status);
   if (adder->parts.count) {
      context_count += frame->context_count;
      sum.draw_count += frame->row.draw_count;
      sum.compile_ns += frame->row.compile_ns;
      sum.rounds_disagree |= frame->row.rounds_disagree;
      sum.status = status_of_both(frame->row.status, sum.status);
   } else {
      memcpy(adder->values, values,
             value_count(adder->columns) * sizeof(double));
   }

   struct device_work work[G_N_ELEMENTS(part->device_work)];
   memcpy(work, part->device_work, sizeof(work));
   for (unsigned i = 0; adder->parts.count && i < G_N_ELEMENTS(work); i++)
      add_device_work(&work[i], &frame->device_work[i]);

   if (!adder->parts.count || has_better_times(part, frame)) {
      *frame = *part;
      FOR_EACH(struct clock_value, clock, adder->clock_values)
         clock->of_frame = values[clock->index];
   }
   memcpy(frame->device_work, work, sizeof(work));
   frame->run = run;
   frame->context_count = context_count;
   frame->row.draw_count = sum.draw_count;
   frame->row.compile_ns = sum.compile_ns;
   frame->row.rounds_disagree = sum.rounds_disagree;
   frame->row.status = sum.status;
   row_sum_add(&adder->parts, values);
   forget_rows(adder);
}

void
frame_adder_finish(struct frame_adder *adder)
{
   end_frame(adder);
   row_sum_clear(&adder->rows);
   row_sum_clear(&adder->parts);
   g_ptr_array_unref(adder->clock_values);
   g_free(adder->rows_values);
   g_free(adder->values);
   g_free(adder);
}
