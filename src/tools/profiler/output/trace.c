/* SPDX-License-Identifier: MIT */

/*
 * The Trace Event format, which Perfetto's UI opens. Each context is a process.
 * A frame stands once, with the context that ended it.
 *
 * GL tells how long the GPU took, not when. So a GPU slice starts when its work
 * was submitted or when the slice before it ends, whichever is later.
 */

#include "output.h"

/* Thread ids: the CPU's frames, then one for each level. */
enum {
   TRACK_CPU = 1,
   TRACK_GPU_FIRST
};

struct span {
   double start_ns; /* NaN while it is empty */
   double end_ns;
};

/* One context's. */
struct timeline {
   struct span pass;    /* it ends with the latest measured row */
   double frame_end_ns; /* of the latest slice among the GPU's frames */
};

struct trace {
   FILE *file;
   const struct analysis *analysis;
   GHashTable *timelines; /* by context */
   struct span frame;     /* over all contexts */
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
name_tracks(struct trace *trace, const json_t *context)
{
   static const char *const plurals[] = {"frames", "passes", "draws"};
   const struct analysis *analysis = trace->analysis;
   const unsigned number = member_index(context, "context", 0);

   g_autofree char *name = g_strdup_printf(
      "Context %u: %s%s", number, member_text(context, "device"),
      analysis->profile->is_simulated &&
            !json_is_false(json_object_get(context, "simulated"))
         ? " (simulated)"
         : "");
   name_track(trace, "process_name", number, 0, name);
   name_track(trace, "thread_name", number, track_id(number, TRACK_CPU),
              "CPU frames");

   for (unsigned level = 0;
        level <= MIN(analysis->profile->options.level, SPOOL_DRAW); level++) {
      g_autofree char *track = g_strdup_printf(
         "%s %s", analysis->columns.gpu_time == NO_COLUMN ? "Submitted" : "GPU",
         plurals[level]);
      name_track(trace, "thread_name", number,
                 track_id(number, TRACK_GPU_FIRST + level), track);
   }
}

static char *
slice_name(const struct row *row)
{
   if (row->level == SPOOL_FRAME)
      return g_strdup_printf("frame %" G_GUINT64_FORMAT, row->frame);
   if (row->level == SPOOL_DRAW)
      return g_strdup(row->label[0]   ? row->label
                      : row->group[0] ? row->group
                                      : row->call);
   return row->framebuffer_label[0]
             ? g_strdup(row->framebuffer_label)
             : g_strdup_printf("framebuffer %u", row->framebuffer);
}

static json_t *
slice_arguments(const struct trace *trace, const struct row *row)
{
   json_t *arguments = json_pack("{sI ss}", "frame", (json_int_t)row->frame,
                                 "status", row->status);
   if (row->level == SPOOL_FRAME)
      json_object_update_new(
         arguments,
         json_pack("{ss sO*}", "cause", cause_names[row->frame_info->cause],
                   "culprit",
                   json_object_get(row->frame_info->culprit, "text")));
   else
      json_object_update_new(
         arguments,
         json_pack("{si si ss sI ss ss}", "pass", row->pass, "draw", row->draw,
                   "call", row->call, "program", (json_int_t)row->program,
                   "label", row->label, "group", row->group));
   if (row->call_number != SPOOL_NO_CALL_NUMBER)
      json_object_set_new(arguments, "call_number",
                          json_integer((json_int_t)row->call_number));
   json_object_update_new(
      arguments,
      json_from_values(trace->analysis->profile->metrics, row->values));
   return arguments;
}

static void
put_slice(struct trace *trace, const struct row *row, unsigned track,
          struct span span)
{
   g_autofree char *name = slice_name(row);
   put_event(trace,
             json_pack("{ss ss ss si si sf sf so}", "ph", "X", "name", name,
                       "cat", level_names[row->level], "pid", row->context + 1,
                       "tid", track_id(row->context, track), "ts",
                       span.start_ns / 1000, "dur",
                       (span.end_ns - span.start_ns) / 1000, "args",
                       slice_arguments(trace, row)));
}

/* Perfetto names a counter's track by the event's name and its argument's. */
static void
put_counters(struct trace *trace, const struct row *row, double start_ns)
{
   const GPtrArray *metrics = trace->analysis->profile->metrics;
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      if (isnan(row->values[column]))
         continue;

      g_autofree char *unit = metric->origin == ORIGIN_MODELLED ||
                                    metric->origin == ORIGIN_UNVERIFIED
                                 ? g_strdup_printf("%s (%s)", metric->unit,
                                                   origin_names[metric->origin])
                                 : g_strdup(metric->unit);
      put_event(trace, json_pack("{ss ss si sf s{so}}", "ph", "C", "name",
                                 metric->symbol, "pid", row->context + 1, "ts",
                                 start_ns / 1000, "args", unit,
                                 json_from_value(row->values[column])));
   }
}

static struct timeline *
timeline_of(struct trace *trace, unsigned context)
{
   void *key = GUINT_TO_POINTER(context);
   struct timeline *timeline = g_hash_table_lookup(trace->timelines, key);
   if (!timeline) {
      timeline = g_new0(struct timeline, 1);
      timeline->pass.start_ns = NAN;
      g_hash_table_insert(trace->timelines, key, timeline);
   }
   return timeline;
}

static void
extend(struct span *span, struct span part)
{
   span->start_ns = fmin(span->start_ns, part.start_ns);
   span->end_ns = fmax(span->end_ns, part.end_ns);
}

static double
submitted_ns(const struct trace *trace, const struct row *row)
{
   return (double)(row->start_ns - trace->analysis->origin_ns);
}

/* For a row that was measured as one. */
static struct span
place_on_gpu(struct trace *trace, const struct row *row)
{
   const int column = trace->analysis->columns.gpu_time;
   struct timeline *timeline = timeline_of(trace, row->context);
   struct span span = {fmax(submitted_ns(trace, row), timeline->pass.end_ns),
                       0};
   span.end_ns =
      span.start_ns + (column == NO_COLUMN ? (double)row->cpu_ns
                                           : fmax(row->values[column], 0));

   if (row->level == SPOOL_DRAW)
      extend(&timeline->pass, span);
   timeline->pass.end_ns = span.end_ns;
   extend(&trace->frame, span);
   put_counters(trace, row, span.start_ns);
   return span;
}

static void
put_frame(struct trace *trace, const struct row *row)
{
   struct timeline *timeline = timeline_of(trace, row->context);
   if (isnan(trace->frame.start_ns) && row->draw_count)
      place_on_gpu(trace, row);

   /* Perfetto drops slices that overlap, and another context may lag. */
   if (!isnan(trace->frame.start_ns)) {
      const struct span span = {
         fmax(trace->frame.start_ns, timeline->frame_end_ns),
         fmax(trace->frame.end_ns, timeline->frame_end_ns),
      };
      put_slice(trace, row, TRACK_GPU_FIRST + SPOOL_FRAME, span);
      timeline->frame_end_ns = span.end_ns;
   }
   trace->frame = (struct span){NAN, 0};

   const double start_ns = submitted_ns(trace, row);
   const double cpu_ns = (double)MAX(row->frame_ns, row->cpu_ns);
   put_slice(trace, row, TRACK_CPU, (struct span){start_ns, start_ns + cpu_ns});
}

static void
put_row(struct row *row, void *data)
{
   struct trace *trace = data;
   if (row->frame_info) {
      put_frame(trace, row);
   } else if (row->level == SPOOL_FRAME) {
      place_on_gpu(trace, row);
   } else if (row_is_measured(trace->analysis->profile, row)) {
      put_slice(trace, row, TRACK_GPU_FIRST + row->level,
                place_on_gpu(trace, row));
   } else {
      struct span *pass = &timeline_of(trace, row->context)->pass;
      put_slice(trace, row, TRACK_GPU_FIRST + SPOOL_PASS, *pass);
      pass->start_ns = NAN;
   }
}

static json_t *
describe_metadata(const struct profile *profile)
{
   json_t *origins = json_object();
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      const struct metric *metric = metric_at(profile->metrics, column);
      json_object_set_new(origins, metric->symbol,
                          json_string(origin_names[metric->origin]));
   }
   return json_pack("{ss ss sb so}", "device", profile_text(profile, "device"),
                    "driver", profile_text(profile, "driver"), "simulated",
                    profile->is_simulated, "origins", origins);
}

static void
put_opencl_event(json_t *event, void *trace)
{
   put_event(trace, event);
}

void
write_trace(FILE *file, const struct analysis *analysis)
{
   g_autoptr(GHashTable) timelines =
      g_hash_table_new_full(NULL, NULL, NULL, g_free);
   struct trace trace = {
      .file = file,
      .analysis = analysis,
      .timelines = timelines,
      .frame.start_ns = NAN,
   };

   fputs("{\"traceEvents\":[", file);
   size_t i;
   const json_t *context;
   json_array_foreach(json_object_get(analysis->profile->facts, "contexts"), i,
                      context) name_tracks(&trace, context);
   analysis_read(analysis, put_row, &trace);
   if (analysis->opencl)
      opencl_write_trace(&analysis->commands, put_opencl_event, &trace);

   fputs("\n],\n\"displayTimeUnit\":\"ns\",\n\"metadata\":", file);
   json_put(file, describe_metadata(analysis->profile));
   fputs("}\n", file);
}
