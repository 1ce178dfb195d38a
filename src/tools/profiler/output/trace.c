/* SPDX-License-Identifier: MIT */

/*
 * The Trace Event format, which Perfetto's UI opens. Each context is a process.
 *
 * GL tells how long the GPU took, not when. So a GPU slice starts when its work
 * was submitted or when the slice before it ends, whichever is later.
 */

#include <math.h>

#include "../metrics.h"
#include "output.h"

/* Thread ids: the CPU's frames, then one for each level. */
enum {
   TRACK_CPU = 1,
   TRACK_GPU_FIRST
};

struct timeline {
   double end_ns;                   /* of the latest measured row */
   double start_ns[SPOOL_DRAW + 1]; /* of the open frame and pass, or NaN */
};

struct trace {
   FILE *file;
   const struct analysis *analysis;
   int gpu_time_column;
   struct timeline *timelines; /* by context */
   uint64_t count;
};

static void
put_event(struct trace *trace, json_t *event)
{
   fputs(trace->count++ ? ",\n" : "\n", trace->file);
   json_put(trace->file, event);
}

static void
name_track(struct trace *trace, const char *what, unsigned context,
           unsigned track, const char *name)
{
   put_event(trace,
             json_pack("{ss ss si si s{ss}}", "ph", "M", "name", what, "pid",
                       context + 1, "tid", track, "args", "name", name));
}

/* Thread ids must differ between processes. */
static unsigned
track_id(unsigned context, unsigned track)
{
   return 1000000 + 10 * context + track;
}

static void
name_tracks(struct trace *trace, const struct context_info *context)
{
   static const char *const plurals[] = {"frames", "passes", "draws"};
   const struct analysis *analysis = trace->analysis;
   const unsigned number = context->number;

   g_autofree char *name =
      g_strdup_printf("Context %u: %s%s", number, context->renderer,
                      analysis->is_simulated ? " (simulated)" : "");
   name_track(trace, "process_name", number, 0, name);
   name_track(trace, "thread_name", number, track_id(number, TRACK_CPU),
              "CPU frames");

   for (unsigned level = 0;
        level <= MIN(analysis->profile->options.level, SPOOL_DRAW); level++) {
      g_autofree char *track = g_strdup_printf(
         "%s %s", trace->gpu_time_column == NO_COLUMN ? "Submitted" : "GPU",
         plurals[level]);
      name_track(trace, "thread_name", number,
                 track_id(number, TRACK_GPU_FIRST + level), track);
   }
}

static char *
slice_name(const struct row *row)
{
   if (row->head.level == SPOOL_FRAME)
      return g_strdup_printf("frame %" G_GUINT64_FORMAT, row->head.frame);
   if (row->head.level == SPOOL_DRAW)
      return g_strdup(row->label[0]   ? row->label
                      : row->group[0] ? row->group
                                      : row->call);
   return row->framebuffer_label[0]
             ? g_strdup(row->framebuffer_label)
             : g_strdup_printf("framebuffer %u", row->head.framebuffer);
}

static json_t *
slice_arguments(const struct trace *trace, const struct row *row)
{
   json_t *arguments =
      json_pack("{sI ss}", "frame", (json_int_t)row->head.frame, "status",
                status_name(row->head.status));
   if (row->head.level != SPOOL_FRAME)
      json_object_update_new(
         arguments, json_pack("{si si ss sI ss ss}", "pass", row->head.pass,
                              "draw", row->head.draw, "call", row->call,
                              "program", (json_int_t)row->head.program, "label",
                              row->label, "group", row->group));
   json_object_update_new(
      arguments,
      json_from_values(trace->analysis->profile->metrics, row->values));
   return arguments;
}

static void
put_slice(struct trace *trace, const struct row *row, unsigned track,
          double start_ns, double end_ns)
{
   g_autofree char *name = slice_name(row);
   put_event(trace,
             json_pack("{ss ss ss si si sf sf so}", "ph", "X", "name", name,
                       "cat", level_name(row->head.level), "pid",
                       row->context + 1, "tid", track_id(row->context, track),
                       "ts", start_ns / 1000, "dur", (end_ns - start_ns) / 1000,
                       "args", slice_arguments(trace, row)));
}

static void
put_counters(struct trace *trace, const struct row *row, double start_ns)
{
   const GPtrArray *metrics = trace->analysis->profile->metrics;
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      if (!isnan(row->values[column]))
         put_event(trace, json_pack("{ss ss si sf s{so}}", "ph", "C", "name",
                                    metric->symbol, "pid", row->context + 1,
                                    "ts", start_ns / 1000, "args", metric->unit,
                                    json_from_value(row->values[column])));
   }
}

static void
put_row(const struct row *row, void *data)
{
   struct trace *trace = data;
   struct timeline *timeline = &trace->timelines[row->context];
   const struct spool_row *head = &row->head;
   const double submitted_ns =
      (double)(head->start_ns - trace->analysis->origin_ns);

   if (head->level == trace->analysis->profile->options.level) {
      const double duration_ns = trace->gpu_time_column == NO_COLUMN
                                    ? (double)head->cpu_ns
                                    : row->values[trace->gpu_time_column];
      const double start_ns = fmax(submitted_ns, timeline->end_ns);
      timeline->end_ns = start_ns + fmax(duration_ns, 0);
      for (unsigned level = 0; level <= head->level; level++)
         timeline->start_ns[level] = fmin(timeline->start_ns[level], start_ns);
      put_counters(trace, row, start_ns);
   }

   if (!isnan(timeline->start_ns[head->level]))
      put_slice(trace, row, TRACK_GPU_FIRST + head->level,
                timeline->start_ns[head->level], timeline->end_ns);
   timeline->start_ns[head->level] = NAN;

   if (head->level == SPOOL_FRAME)
      put_slice(trace, row, TRACK_CPU, submitted_ns,
                submitted_ns + (double)MAX(head->frame_ns, head->cpu_ns));
}

void
write_trace(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const struct round *lead = profile->rounds->pdata[0];
   g_autofree struct timeline *timelines =
      g_new(struct timeline, lead->context_count);
   for (unsigned i = 0; i < lead->context_count; i++)
      timelines[i] = (struct timeline){0, {NAN, NAN, NAN}};

   struct trace trace = {
      .file = file,
      .analysis = analysis,
      .gpu_time_column = metrics_find(profile->metrics, "gpu_time"),
      .timelines = timelines,
   };

   fputs("{\"traceEvents\":[", file);
   for (unsigned i = 0; i < analysis->contexts->len; i++)
      name_tracks(&trace,
                  &g_array_index(analysis->contexts, struct context_info, i));
   table_read(profile, put_row, &trace);

   fputs("\n],\n\"displayTimeUnit\":\"ns\",\n\"metadata\":", file);
   json_put(file,
            json_pack("{ss ss sb}", "device", analysis->device, "driver",
                      analysis->driver, "simulated", analysis->is_simulated));
   fputs("}\n", file);
}
