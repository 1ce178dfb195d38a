/* SPDX-License-Identifier: MIT */

/* Adds to the table's rows what they are, what they cost and what held them
 * back.
 */

#include <string.h>

#include "analysis.h"
#include "bottleneck.h"
#include "cause.h"
#include "table.h"

struct annotator {
   const struct analysis *analysis;
   row_visitor *visit;
   void *data;
   struct cause_finder causes;

   /* The open frame's rows. */
   uint64_t frame;
   bool has_rows;
   double bottleneck_ns[BOTTLENECK_COUNT];
};

static void
find_bottleneck(const struct analysis *analysis, struct row *row)
{
   if (!row->has_bottleneck)
      row->bottleneck = bottleneck_of(analysis->costs, &analysis->columns, row);
   row->has_bottleneck = true;
}

static void
annotate_frame(struct annotator *annotator, struct row *frame)
{
   const struct analysis *analysis = annotator->analysis;
   struct frame_info *info = frame->frame_info;
   if (info->is_judged)
      return;

   if (!annotator->has_rows) {
      find_bottleneck(analysis, frame);

      /* With --every, the frames that have draws speak for those between. */
      if (frame->bottleneck != BOTTLENECK_UNKNOWN ||
          analysis->profile->options.level == SPOOL_FRAME)
         annotator->bottleneck_ns[frame->bottleneck] =
            fmax(row_value(frame, analysis->columns.gpu_time), 0);
   }
   memcpy(info->bottleneck_ns, annotator->bottleneck_ns,
          sizeof(info->bottleneck_ns));
   cause_finder_end_frame(&annotator->causes, frame);
}

static bool
is_within(struct frame_range range, const struct row *row)
{
   return row->frame >= range.first && row->frame <= range.last;
}

static void
annotate(struct row *row, void *data)
{
   struct annotator *annotator = data;
   const struct analysis *analysis = annotator->analysis;
   if (row->frame != annotator->frame) {
      annotator->frame = row->frame;
      annotator->has_rows = false;
      memset(annotator->bottleneck_ns, 0, sizeof(annotator->bottleneck_ns));
   }

   row->cost = fmax(row->values[analysis->cost_column], 0);
   if (row->frame_info) {
      annotate_frame(annotator, row);
   } else if (row_is_measured(analysis->profile, row)) {
      costs_identify(analysis->costs, row);
      find_bottleneck(analysis, row);
      annotator->has_rows = true;
      annotator->bottleneck_ns[row->bottleneck] +=
         cause_finder_add_row(&annotator->causes, row);
   }
   if (is_within(analysis->range, row))
      annotator->visit(row, annotator->data);
}

void
analysis_read(const struct analysis *analysis, row_visitor *visit, void *data)
{
   struct annotator annotator = {
      .analysis = analysis,
      .visit = visit,
      .data = data,
   };
   cause_finder_init(&annotator.causes, analysis->costs, &analysis->columns);
   table_read(analysis->profile, 0, false, annotate, &annotator);
   cause_finder_clear(&annotator.causes);
}

struct frame_filter {
   struct frame_range range;
   row_visitor *visit;
   void *data;
};

static void
pass_frames_on(struct row *row, void *data)
{
   const struct frame_filter *filter = data;
   if (row->frame_info && is_within(filter->range, row))
      filter->visit(row, filter->data);
}

void
frames_read(const struct profile *profile, unsigned run,
            struct frame_range range, row_visitor *visit, void *data)
{
   table_read(profile, run, true, pass_frames_on,
              &(struct frame_filter){range, visit, data});
}
