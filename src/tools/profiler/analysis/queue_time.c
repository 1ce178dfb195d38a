/* SPDX-License-Identifier: MIT */

#include "queue_time.h"

/* If a kernel's first launch starts more than this long after it was ready, the
 * delay counts as compiling. No runtime takes this long just to start a
 * kernel. */
#define LATE_COMPILE_NS 5e6

/* A kernel that takes less than this counts as overhead, because its time is
 * mostly that of launching it and taking its timestamps. An empty kernel is
 * measured at 6 us on an NVIDIA H200. */
#define MIN_WORKING_KERNEL_NS 10e3

/* A struct span normally describes a time interval. Its `kind` is then an enum
 * queue_activity, and its `track` is the index of the queue if the work ran on
 * a device, or NONE if not. A span with this special `kind` instead marks the
 * start of a frame, and has the frame's number in `end_ns`. */
#define FRAME_MARK QUEUE_ACTIVITY_COUNT

static int
compare_frames(const void *a, const void *b, void *unused)
{
   const int64_t *first = a, *second = b;
   return (*first > *second) - (*first < *second);
}

void
queue_time_init(struct queue_time *time, const struct profile *profile,
                struct frame_range range)
{
   *time = (struct queue_time){
      .profile = profile,
      .range = range,
      .frames = g_tree_new_full(compare_frames, NULL, g_free, NULL),
      .shapes = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                      (GDestroyNotify)g_bytes_unref, NULL),
      .last_marked = NONE,
      .last_end_ns = -INFINITY,
      .range_start_ns = INFINITY,
      .range_end_ns = INFINITY,
   };
}

void
queue_time_clear(struct queue_time *time)
{
   g_tree_unref(time->frames);
   g_hash_table_unref(time->shapes);
}

/* Returns the array of the counts and times of a frame's queued commands,
 * creating it if necessary. To index it with a value of enum sum, use the macro
 * SUM(), as in sums[SUM(SUM_WAITS)]. */
static double *
sums_of(struct queue_time *time, int64_t frame)
{
   struct queue_sums *sums = g_tree_lookup(time->frames, &frame);
   if (!sums) {
      sums = g_malloc0(sizeof(*sums) +
                       (QUEUE_SUM_COUNT + time->profile->devices->len) *
                          sizeof(double));
      sums->frame = frame;
      g_tree_insert(time->frames, sums, sums);
   }
   return sums->of;
}

#define SUM(sum) ((sum)-SUM_COMMANDS)

void
queue_time_add_frame(struct queue_time *time, const struct row *frame)
{
   const int64_t number = MAX(frame->frame, 0);
   if (number == time->last_marked || !time->profile->queues->len)
      return;
   time->last_marked = number;
   sums_of(time, number);
   sorter_add(&time->spans,
              (struct span){frame->start_ns, (double)number, FRAME_MARK});
   if ((uint64_t)number >= time->range.first)
      time->range_start_ns = fmin(time->range_start_ns, frame->start_ns);
   if ((uint64_t)number > time->range.last)
      time->range_end_ns = fmin(time->range_end_ns, frame->start_ns);
}

static void
add_span(struct queue_time *time, enum queue_activity activity, double start_ns,
         double duration_ns, int64_t queue)
{
   time->last_end_ns = fmax(time->last_end_ns, start_ns + duration_ns);
   if (!isnan(start_ns + duration_ns))
      sorter_add(&time->spans, (struct span){start_ns, start_ns + duration_ns,
                                             activity, (int32_t)queue});
}

static bool
is_first_with_its_work_groups(struct queue_time *time, const struct row *launch)
{
   const int64_t *local = launch->local_size.of;
   const int64_t shape[] = {launch->ids[TOTAL_KERNEL], launch->program,
                            local[0], local[1], local[2]};
   return g_hash_table_add(time->shapes, g_bytes_new(shape, sizeof(shape)));
}

/* The command in `row` may depend on a user event, which the program itself
 * signals at row->released_ns. Any delay before that moment is the program's
 * doing, and not the runtime's. `start_ns` and `duration_ns` describe a wait or
 * delay of the command. If the event was signalled during it, this returns the
 * length of the part after the signal. Otherwise it returns `duration_ns`. */
static double
after_release(const struct row *row, double start_ns, double duration_ns)
{
   const double held_ns = row->released_ns - start_ns;
   return held_ns > 0 && held_ns <= duration_ns ? duration_ns - held_ns
                                                : duration_ns;
}

static void
add_wait(struct queue_time *time, const struct row *row, double start_ns,
         double duration_ns)
{
   const double rest_ns = after_release(row, start_ns, duration_ns);
   if (rest_ns < duration_ns)
      add_span(time, IN_OVERHEAD, start_ns, 0, NONE);
   add_span(time, IN_OVERHEAD, start_ns + duration_ns - rest_ns, rest_ns, NONE);
}

void
queue_time_add_command(struct queue_time *time, const struct row *row)
{
   const double gpu_ns = row_value(row, KNOWN_GPU_TIME);
   const double delay_ns = after_release(
      row, row->device_start_ns - row_value(row, KNOWN_SUBMIT_TIME),
      row_value(row, KNOWN_SUBMIT_TIME));
   const double wait_ns = row_value(row, KNOWN_WAIT_TIME);
   const bool is_timed =
      !isnan(row->device_start_ns + gpu_ns) || row_is_enclosed(row);
   const bool is_kernel = row->ids[TOTAL_KERNEL] != NONE;

   queue_time_add_frame(time, row);
   double *sums = sums_of(time, MAX(row->frame, 0));
   sums[SUM(SUM_COMMANDS)]++;
   sums[SUM(SUM_TIMED_COMMANDS)] += is_timed;
   sums[SUM(SUM_WAITS)] += !isnan(wait_ns);
   sums[SUM(SUM_WAIT_TIME)] += fmax(wait_ns, 0);
   if (range_holds(time->range, row->frame)) {
      ((struct queue *)time->profile->queues->pdata[row->queue])
         ->load.commands++;
      profile_device_of(time->profile, row->queue)->load.commands++;
   }

   /* Some runtimes finish compiling a kernel when it first runs. */
   const bool is_compiled_late = is_kernel && is_timed &&
                                 is_first_with_its_work_groups(time, row) &&
                                 delay_ns > LATE_COMPILE_NS;
   add_wait(time, row, row->start_ns,
            row_value(row, KNOWN_CPU_TIME) +
               fmax(row_value(row, KNOWN_PROFILER_TIME), 0));
   add_span(time, is_compiled_late ? IN_BUILDING : IN_OVERHEAD,
            row->device_start_ns - delay_ns, delay_ns, NONE);
   add_span(time,
            !is_kernel                       ? IN_TRANSFERS
            : gpu_ns < MIN_WORKING_KERNEL_NS ? IN_OVERHEAD
                                             : IN_KERNELS,
            row->device_start_ns, gpu_ns, row->queue);
   add_wait(time, row, row->wait_start_ns, wait_ns);
}

/* The state of a walk over the time intervals of all program builds, queued
 * commands and waits, in the order of their starts. The intervals may overlap,
 * and the walk counts each moment towards just one activity, such as running
 * kernels. */
struct sweep {
   struct queue_time *time;
   double now_ns; /* all time before this has been given to activities */
   int64_t frame;
   double *sums; /* the sums of `frame` */

   /* These arrays hold the latest end of an interval so far, for each activity,
    * each device and each queue. */
   double *activity_ends_ns;
   double *device_ends_ns;
   double *queue_ends_ns;

   /* For each device, its latest idle interval, which may still grow. The
    * entry's `device` is NONE if the device has no queue. */
   struct idle_time *idle;
};

static void
show_idle(const struct sweep *sweep, const struct idle_time *idle)
{
   if (idle->time_ns > 0)
      sweep->time->visit_idle(idle, sweep->time->idle_data);
}

static void
note_idle(struct sweep *sweep, int activity, double end_ns)
{
   for (unsigned i = 0; i < sweep->time->profile->devices->len; i++) {
      struct idle_time *idle = &sweep->idle[i];
      const double start_ns = fmax(sweep->now_ns, sweep->device_ends_ns[i]);
      if (idle->device == NONE || start_ns >= end_ns)
         continue;
      if (idle->activity != activity || idle->frame != sweep->frame ||
          idle->start_ns + idle->time_ns < start_ns) {
         show_idle(sweep, idle);
         *idle = (struct idle_time){i, sweep->frame, activity, start_ns};
      }
      idle->time_ns = end_ns - idle->start_ns;
   }
}

static void
sweep_to(struct sweep *sweep, double until_ns)
{
   for (unsigned i = 0; i < sweep->time->profile->devices->len; i++)
      sweep->sums[QUEUE_SUM_COUNT + i] +=
         fmax(fmin(sweep->device_ends_ns[i], until_ns) - sweep->now_ns, 0);

   for (unsigned activity = 0; activity <= IN_HOST; activity++) {
      const double end_ns =
         fmin(activity == IN_HOST ? sweep->time->last_end_ns
                                  : sweep->activity_ends_ns[activity],
              until_ns);
      if (end_ns > sweep->now_ns) {
         if (sweep->time->visit_idle)
            note_idle(sweep, (int)activity, end_ns);
         sweep->sums[SUM(SUM_ACTIVITY + activity)] += end_ns - sweep->now_ns;
         sweep->now_ns = end_ns;
      }
   }
}

static void
sweep_span(const struct span *span, void *data)
{
   struct sweep *sweep = data;
   const struct queue_time *time = sweep->time;
   sweep_to(sweep, span->start_ns);
   if (span->kind == FRAME_MARK) {
      sweep->frame = MAX(sweep->frame, (int64_t)span->end_ns);
      sweep->sums = sums_of(sweep->time, sweep->frame);
      return;
   }

   sweep->now_ns = span->start_ns;
   sweep->activity_ends_ns[span->kind] =
      fmax(sweep->activity_ends_ns[span->kind], span->end_ns);
   struct queue *queue = list_at(time->profile->queues, span->track);
   if (queue) {
      double *end_ns = &sweep->queue_ends_ns[span->track];
      queue->load.busy_ns +=
         fmax(fmin(span->end_ns, time->range_end_ns) -
                 fmax(fmax(span->start_ns, *end_ns), time->range_start_ns),
              0);
      *end_ns = fmax(*end_ns, span->end_ns);
      sweep->device_ends_ns[queue->device] =
         fmax(sweep->device_ends_ns[queue->device], span->end_ns);
   }
}

static void
sweep_all(struct queue_time *time, int64_t first_frame)
{
   const unsigned device_count = time->profile->devices->len;
   const unsigned count = IN_HOST + device_count + time->profile->queues->len;
   g_autofree double *ends_ns = g_new(double, count);
   for (unsigned i = 0; i < count; i++)
      ends_ns[i] = -INFINITY;

   g_autofree struct idle_time *idle = g_new(struct idle_time, device_count);
   for (unsigned i = 0; i < device_count; i++)
      idle[i] = (struct idle_time){NONE, NONE};
   FOR_EACH(const struct queue, queue, time->profile->queues)
      idle[queue->device].device = queue->device;

   struct sweep sweep = {time,
                         INFINITY,
                         first_frame,
                         sums_of(time, first_frame),
                         ends_ns,
                         ends_ns + IN_HOST,
                         ends_ns + IN_HOST + device_count,
                         idle};
   sorter_finish(&time->spans, sweep_span, &sweep);
   sweep_to(&sweep, INFINITY);
   for (unsigned i = 0; i < device_count; i++)
      show_idle(&sweep, &idle[i]);
}

double
queue_time_finish(struct queue_time *time, double sums[SUM_COUNT])
{
   const struct profile *profile = time->profile;
   GTreeNode *node = g_tree_node_first(time->frames);
   const int64_t first_frame = node ? *(int64_t *)g_tree_node_key(node) : 0;
   if ((uint64_t)first_frame >= time->range.first)
      time->range_start_ns =
         (uint64_t)first_frame > time->range.last ? INFINITY : -INFINITY;

   double build_ns = 0;
   FOR_EACH(const struct build, build, profile->builds) {
      add_span(time, IN_BUILDING, build->start_ns, build->duration_ns, NONE);
      if (build->start_ns >= time->range_start_ns &&
          build->start_ns < time->range_end_ns)
         build_ns += build->duration_ns;
   }
   sweep_all(time, first_frame);

   for (node = g_tree_node_first(time->frames); node;
        node = g_tree_node_next(node)) {
      const struct queue_sums *of_frame = g_tree_node_value(node);
      if (!range_holds(time->range, of_frame->frame))
         continue;
      for (unsigned i = 0; i < QUEUE_SUM_COUNT; i++)
         sums[SUM_COMMANDS + i] += of_frame->of[i];
      FOR_EACH(struct device, device, profile->devices)
         device->load.busy_ns += of_frame->of[QUEUE_SUM_COUNT + device->number];
   }
   return build_ns;
}
