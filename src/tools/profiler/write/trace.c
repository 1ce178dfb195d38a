/* SPDX-License-Identifier: MIT */

/*
 * Writes the Trace Event format, which Perfetto's UI opens. That format has
 * only processes and threads. So each context becomes a process, and so does
 * each device, with a thread for each of its queues. Even if several contexts
 * worked on a frame, the frame is shown only once, under the context that ended
 * it.
 */

#include <inttypes.h>

#include "describe.h"
#include "gpu_clock.h"
#include "trace_threads.h"
#include "writers.h"

/* Each line of Perfetto's timeline is a thread, so these macros make up thread
 * ids for the lines of one API context. CPU_THREAD shows its frames on the CPU.
 * GPU_THREAD shows its frames, passes or draws on the GPU, as chosen by
 * "level", an enum spool_level. The ids differ between contexts, because each
 * context is shown as a process, and no two processes may share a thread id.
 */
#define CPU_THREAD(context)        (1000001 + 10 * (context))
#define GPU_THREAD(context, level) (CPU_THREAD(context) + 1 + (level))
#define FIRST_DEVICE_PROCESS       500000000
#define FIRST_QUEUE_THREAD         1000000000

/* In the Trace Event format, each command is a slice (a bar in the timeline) on
 * a thread, and two slices of one thread must not partly overlap. So a queue
 * whose commands run at the same time is shown as several threads, but at most
 * this many. A command that fits on none of them is written as an async slice,
 * which needs no thread.
 */
#define MAX_QUEUE_THREADS 32

struct context_track {
   int64_t context;

   /* When this context's latest frame ends on the GPU's timeline. The next
    * frame's bar starts no earlier, because Perfetto drops a bar that overlaps.
    */
   double frame_end_ns;

   /* Each metric is drawn as a graph, which must drop to 0 when measured work
    * ends. row_end_ns is when the latest work ends. is_nonzero says for each
    * metric whether its graph has yet to drop.
    */
   double row_end_ns;
   bool is_nonzero[];
};

struct queue_track {
   int64_t process;
   const char *name;
   unsigned thread_count;
   int64_t threads[MAX_QUEUE_THREADS];
   double ends_ns[MAX_QUEUE_THREADS];
};

struct trace {
   FILE *file;
   const struct profile *profile;
   uint64_t count;

   GHashTable *contexts; /* struct context_track, by the context's number */
   GHashTable *gpu_clock;

   /* When the current frame's GPU work, in all contexts, starts and ends. Its
    * start_ns is NaN until the frame has some work.
    */
   struct extent frame;

   /* The current render pass, which is built by adding up its draws. */
   struct row pass;
   struct row_sum pass_draws;
   struct extent pass_extent;

   struct queue_track *queues; /* one for each of profile::queues */
   int64_t thread_count;
   int64_t async_count;
};

/* Writes an event, and takes over the caller's reference to it. */
static void
put_event(struct trace *trace, json_t *event)
{
   fputs(trace->count++ ? ",\n" : "\n", trace->file);
   json_dumpf(event, trace->file, JSON_FLAGS);
   json_decref(event);
}

static void
put_thread_event(json_t *event, void *trace)
{
   put_event(trace, event);
}

/* Writes the event that gives a thread its name in Perfetto's timeline, or the
 * process itself if "thread" is 0.
 */
static void
put_name(struct trace *trace, json_int_t process, json_int_t thread,
         const char *name)
{
   put_event(trace, json_pack("{ss ss sI sI s{ss}}", "ph", "M", "name",
                              thread ? "thread_name" : "process_name", "pid",
                              process, "tid", thread, "args", "name", name));
}

static json_t *
begin_slice(const char *name, const char *category, json_int_t process,
            double start_ns)
{
   return json_pack("{ss ss sI sf}", "name", name, "cat", category, "pid",
                    process, "ts", start_ns / 1000);
}

static void
put_slice(struct trace *trace, json_t *slice, json_int_t thread,
          double duration_ns, json_t *arguments)
{
   json_object_update_new(slice, json_pack("{ss sI sf so}", "ph", "X", "tid",
                                           thread, "dur", duration_ns / 1000,
                                           "args", arguments));
   put_event(trace, slice);
}

static void
name_context(struct trace *trace, const struct context *context)
{
   static const char *const plurals[] = {"frames", "passes", "draws"};
   const struct profile *profile = trace->profile;
   const int64_t number = context->number;

   put_name(trace, number + 1, 0,
            text_printf("Context %" PRId64 ": %s%s", number, context->device,
                        profile->is_simulated && context->is_simulated
                           ? " (simulated)"
                           : ""));
   put_name(trace, number + 1, CPU_THREAD(number), "CPU frames");
   for (unsigned level = 0; level <= MIN(profile->options.level, SPOOL_DRAW);
        level++)
      put_name(trace, number + 1, GPU_THREAD(number, level),
               text_printf("%s %s",
                           profile->columns.known[KNOWN_GPU_TIME] == NONE
                              ? "Submitted"
                              : "GPU",
                           plurals[level]));
}

/* Writes the slice (a bar in Perfetto's timeline) of a draw, pass or frame.
 * "frame" is NULL unless the slice is for a frame.
 */
static void
put_context_slice(struct trace *trace, const struct row *row,
                  const struct frame *frame, int64_t thread,
                  struct extent extent)
{
   json_t *arguments = json_pack("{sI ss}", "frame", (json_int_t)row->frame,
                                 "status", row->status);
   json_object_update_new(
      arguments,
      frame
         ? json_pack("{ss ss*}", "cause", cause_names[frame->cause], "culprit",
                     frame->culprit.text)
         : json_pack("{sI so* ss sI ss ss}", "pass", (json_int_t)row->pass,
                     "draw", row->draw == NONE ? NULL : json_integer(row->draw),
                     "call", row->call, "program", (json_int_t)row->program,
                     "label", row->label, "group", row->group));
   if (row->call_number != NONE)
      json_object_set_new(arguments, "call_number",
                          json_integer(row->call_number));
   json_object_update_new(arguments,
                          describe_values(row->columns->metrics, row->values));

   g_autofree char *name =
      frame                      ? g_strdup_printf("frame %" PRId64, row->frame)
      : row->level == SPOOL_DRAW ? g_strdup(row->label[0]   ? row->label
                                            : row->group[0] ? row->group
                                                            : row->call)
      : row->framebuffer_label[0]
         ? g_strdup(row->framebuffer_label)
         : g_strdup_printf("framebuffer %" PRId64, row->framebuffer);
   put_slice(trace,
             begin_slice(name, level_names[row->level], row->context + 1,
                         extent.start_ns),
             thread, extent.end_ns - extent.start_ns, arguments);
}

/* Writes one point of a metric's graph in Perfetto's timeline. Perfetto makes
 * the graph's title from the event's name and the name of the event's argument.
 * So the argument is named after the metric's unit, which puts the unit in the
 * title.
 */
static void
put_counter(struct trace *trace, struct context_track *track, unsigned column,
            double time_ns, double value)
{
   const struct metric *metric =
      metric_at(trace->profile->columns.metrics, column);
   const char *unit =
      metric->origin < ORIGIN_MODELLED
         ? metric->unit
         : text_printf("%s (%s)", metric->unit, origin_names[metric->origin]);
   put_event(trace,
             json_pack("{ss ss sI sf s{so}}", "ph", "C", "name", metric->symbol,
                       "pid", (json_int_t)track->context + 1, "ts",
                       time_ns / 1000, "args", unit, json_from_value(value)));
   track->is_nonzero[column] = value != 0;
}

/* Writes one measurement's values to the metrics' graphs. Perfetto shows a
 * value until the next one, so a graph is set to 0 when the measured work ends,
 * unless another value follows at once. Passing NULL as "values" ends all
 * graphs.
 */
static void
put_counters(struct trace *trace, struct context_track *track,
             const double *values, struct extent extent)
{
   for (unsigned i = 0; i < trace->profile->columns.metrics->len; i++) {
      const bool has_value = values && !isnan(values[i]);
      if (track->is_nonzero[i] &&
          (!has_value || extent.start_ns > track->row_end_ns))
         put_counter(trace, track, i, track->row_end_ns, 0);
      if (has_value)
         put_counter(trace, track, i, extent.start_ns, values[i]);
   }
   track->row_end_ns = extent.end_ns;
}

static void
end_counters(void *context, void *track, void *trace)
{
   put_counters(trace, track, NULL, (struct extent){0});
}

static struct context_track *
track_of(struct trace *trace, const struct row *row)
{
   void *key = GINT_TO_POINTER(row->context);
   struct context_track *track = g_hash_table_lookup(trace->contexts, key);
   if (!track) {
      track = g_malloc0(sizeof(*track) +
                        trace->profile->columns.metrics->len * sizeof(bool));
      track->context = row->context;
      g_hash_table_insert(trace->contexts, key, track);
   }
   return track;
}

static void
extend(struct extent *extent, struct extent part)
{
   *extent = (struct extent){fmin(extent->start_ns, part.start_ns),
                             fmax(extent->end_ns, part.end_ns)};
}

/* Estimates when the measured work ran on the GPU, writes its values to the
 * metrics' graphs for that period, and returns the period.
 */
static struct extent
place_on_gpu(struct trace *trace, const struct row *row)
{
   const struct extent extent = gpu_clock_place(trace->gpu_clock, row);
   extend(&trace->frame, extent);
   put_counters(trace, track_of(trace, row), row->values, extent);
   return extent;
}

static void
end_pass(struct trace *trace)
{
   struct row *pass = &trace->pass;
   if (!trace->pass_draws.count)
      return;
   g_autofree double *values = g_new(double, value_count(pass->columns));
   row_sum_whole(&trace->pass_draws, values);
   pass->values = values;
   put_context_slice(trace, pass, NULL, GPU_THREAD(pass->context, SPOOL_PASS),
                     trace->pass_extent);
   row_sum_reset(&trace->pass_draws);
}

static void
add_to_pass(struct trace *trace, const struct row *draw, struct extent extent)
{
   struct row *pass = &trace->pass;
   if (pass->pass != draw->pass || pass->context != draw->context ||
       pass->frame != draw->frame)
      end_pass(trace);
   if (!trace->pass_draws.count) {
      *pass = *draw;
      pass->level = SPOOL_PASS;
      pass->call = "";
      trace->pass_extent = extent;
   }
   if (!pass->program && draw->program) {
      pass->program = draw->program;
      pass->label = draw->label;
   }
   pass->status = status_of_both(pass->status, draw->status);
   extend(&trace->pass_extent, extent);
   row_sum_add(&trace->pass_draws, draw->values);
}

static void
put_frame(struct frame *frame, void *data)
{
   struct trace *trace = data;
   const struct row *row = &frame->row;
   struct context_track *track = track_of(trace, row);
   end_pass(trace);
   if (isnan(trace->frame.start_ns) && row->draw_count)
      place_on_gpu(trace, row);

   /* If another context was still working on the previous frame, the two frames
    * overlap. Perfetto would drop an overlapping slice, so start this frame's
    * slice when the previous one ends.
    */
   if (!isnan(trace->frame.start_ns)) {
      const struct extent extent = {
         fmax(trace->frame.start_ns, track->frame_end_ns),
         fmax(trace->frame.end_ns, track->frame_end_ns)};
      put_context_slice(trace, row, frame,
                        GPU_THREAD(row->context, SPOOL_FRAME), extent);
      track->frame_end_ns = extent.end_ns;
   }
   trace->frame = (struct extent){NAN, 0};
   put_context_slice(
      trace, row, frame, CPU_THREAD(row->context),
      (struct extent){row->start_ns,
                      row->start_ns + fmax(frame->frame_ns, row->cpu_ns)});
}

static void
put_queue_slice(struct trace *trace, struct queue_track *track,
                const char *name, const char *category, double start_ns,
                double duration_ns, json_t *arguments)
{
   json_t *slice = begin_slice(name, category, track->process, start_ns);
   unsigned i = 0;
   while (i < track->thread_count && track->ends_ns[i] > start_ns)
      i++;

   if (i == MAX_QUEUE_THREADS) {
      json_t *end =
         begin_slice(name, category, track->process, start_ns + duration_ns);
      const json_int_t id = ++trace->async_count;
      json_object_update_new(slice, json_pack("{ss sI so}", "ph", "b", "id", id,
                                              "args", arguments));
      json_object_update_new(end, json_pack("{ss sI}", "ph", "e", "id", id));
      put_event(trace, slice);
      put_event(trace, end);
      return;
   }
   if (i == track->thread_count) {
      track->threads[track->thread_count++] =
         FIRST_QUEUE_THREAD + trace->thread_count++;
      put_name(trace, track->process, track->threads[i],
               i ? text_printf("%s, overlap %u", track->name, i) : track->name);
   }
   track->ends_ns[i] = start_ns + duration_ns;
   put_slice(trace, slice, track->threads[i], duration_ns, arguments);
}

static void
put_command(struct trace *trace, const struct row *row)
{
   json_t *arguments =
      json_pack("{ss ss*}", "call", row->call, "direction", row->direction);
   if (row->frame != NONE)
      json_object_set_new(arguments, "frame", json_integer(row->frame));
   if (row->global_size.count)
      json_object_update_new(
         arguments,
         json_pack("{ss ss}", "global_size", sizes_text(&row->global_size, 'x'),
                   "local_size", sizes_text(&row->local_size, 'x')));
   for (unsigned i = 0; i < row->columns->metrics->len; i++) {
      if (!isnan(row->values[i]))
         json_object_set_new(arguments,
                             metric_at(row->columns->metrics, i)->symbol,
                             json_from_value(row->values[i]));
   }
   put_queue_slice(trace, &trace->queues[row->queue],
                   row->label[0] ? row->label : row->call,
                   work_kind_names[row->kind], row->device_start_ns,
                   row_value(row, KNOWN_GPU_TIME), arguments);
}

static void
put_row(struct row *row, void *data)
{
   struct trace *trace = data;
   if (row_is_queued(row)) {
      if (!isnan(row->device_start_ns))
         put_command(trace, row);
      return;
   }
   const struct extent extent = place_on_gpu(trace, row);
   if (row->level == SPOOL_DRAW)
      add_to_pass(trace, row, extent);
   if (row->level != SPOOL_FRAME)
      put_context_slice(trace, row, NULL, GPU_THREAD(row->context, row->level),
                        extent);
}

static void
begin_queues(struct trace *trace)
{
   const struct profile *profile = trace->profile;
   const char *api = profile->queue_columns.api->name;
   FOR_EACH(const struct device, device, profile->devices)
      put_name(trace, FIRST_DEVICE_PROCESS + device->number, 0,
               text_printf("%s device %" PRId64 ": %s", api, device->number,
                           device->name));
   for (unsigned i = 0; i < profile->queues->len; i++)
      trace->queues[i] = (struct queue_track){
         FIRST_DEVICE_PROCESS + profile_device_of(profile, i)->number,
         text_printf("Queue %u", i)};

   struct queue_track track = {FIRST_DEVICE_PROCESS + profile->devices->len,
                               "Builds"};
   FOR_EACH(const struct build, build, profile->builds) {
      if (!isnan(build->start_ns + build->duration_ns))
         put_queue_slice(trace, &track, build->call, "build", build->start_ns,
                         build->duration_ns,
                         json_pack("{sI ss}", "program",
                                   (json_int_t)build->number, "options",
                                   build->options));
   }
   if (track.thread_count)
      put_name(trace, track.process, 0, text_printf("%s host", api));
}

void
write_trace(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   g_autoptr(GHashTable) contexts =
      g_hash_table_new_full(NULL, NULL, NULL, g_free);
   g_autoptr(GHashTable) gpu_clock = gpu_clock_new();
   g_autofree struct queue_track *queues =
      g_new(struct queue_track, profile->queues->len);
   struct trace trace = {file,
                         profile,
                         .contexts = contexts,
                         .gpu_clock = gpu_clock,
                         .frame.start_ns = NAN,
                         .queues = queues};
   row_sum_init(&trace.pass_draws, &profile->columns);

   fputs("{\"traceEvents\":[", file);
   trace_put_threads(analysis, put_thread_event, &trace);
   FOR_EACH(const struct context, context, profile->contexts)
      name_context(&trace, context);
   if (profile->queues->len)
      begin_queues(&trace);
   analysis_read(analysis, &(struct visitor){put_row, put_frame, &trace});
   g_hash_table_foreach(contexts, end_counters, &trace);
   row_sum_clear(&trace.pass_draws);

   json_t *origins = json_object();
   FOR_EACH(const struct metric, metric, profile->columns.metrics)
      json_object_set_new(origins, metric->symbol,
                          json_string(origin_names[metric->origin]));
   json_auto_t *metadata =
      json_pack("{ss ss sb so}", "device", profile->first.device, "driver",
                profile->first.driver, "simulated", profile->is_simulated,
                "origins", origins);
   fputs("\n],\n\"displayTimeUnit\":\"ns\",\n\"metadata\":", file);
   json_dumpf(metadata, file, JSON_FLAGS);
   fputs("}\n", file);
}
