/* SPDX-License-Identifier: MIT */

/* Defines a row, which is one measured piece of GPU work, and a frame, which is
 * the sum of its rows. profile.h lists all types of the model.
 */

#pragma once

#include "metric.h"

#define STATUS_EXACT      "exact"
#define STATUS_UNVERIFIED "unverified"
#define STATUS_COMPILED   "compiled"
#define STATUS_ENCLOSED   "enclosed"
#define STATUS_INCOMPLETE "incomplete"
#define STATUS_UNMATCHED  "passes disagree"

/* What made a frame take as long as it did. */
enum cause {
   CAUSE_GPU,
   CAUSE_COMPILE,
   CAUSE_UPLOAD,
   CAUSE_READBACK,
   CAUSE_DRAW_CALLS,
   CAUSE_DRIVER, /* API calls other than draws, such as state changes */
   CAUSE_PROGRAM,
   CAUSE_IO,
   CAUSE_STARVED,
   CAUSE_IDLE,
   CAUSE_UNKNOWN,
   CAUSE_COUNT,
};

/* The part of the GPU that limits the speed of a draw. */
enum bottleneck {
   BOTTLENECK_VERTEX,
   BOTTLENECK_FRAGMENT,
   BOTTLENECK_SAMPLER,
   BOTTLENECK_MEMORY,
   BOTTLENECK_COMPUTE,
   BOTTLENECK_PIXEL, /* either the fragment shader or the sampler */
   BOTTLENECK_UNKNOWN,
   BOTTLENECK_COUNT,
};

/* What sort of work a call gives to the GPU. A command in a queue has one of
 * the values up to and including WORK_DRAW, and only those have names in the
 * output files (see work_kind_names).
 */
enum work_kind {
   WORK_KERNEL,
   WORK_TRANSFER,
   WORK_MAP,
   WORK_FILL,
   WORK_DRAW,
   WORK_PIXELS, /* work without vertices, such as a clear or a blit */
   WORK_DISPATCH,
};

/* The ways of grouping measurements to add up their cost over all frames. */
enum total_kind {
   TOTAL_PASS,
   TOTAL_PROGRAM,
   TOTAL_GROUP,

   /* A draw is recognised from frame to frame partly by the ids of its pass,
    * shader program and debug group. Those are assigned in the order of this
    * enum, so TOTAL_DRAW must come after them.
    */
   TOTAL_DRAW,

   TOTAL_KERNEL,
   TOTAL_TRANSFER,
   TOTAL_KIND_COUNT,
};

/* Up to four integers, such as a work size. A count of 0 means missing. */
struct sizes {
   unsigned count;
   int64_t of[4];
};

/* The result of --explain, which times a draw again by itself: unchanged,
 * without its pixels, and with tiny textures. The time of a variant that was
 * not tried is NaN.
 */
struct experiment {
   double whole_ns;
   double without_pixels_ns;
   double tiny_textures_ns;
   const char *left_out; /* why the draw was not repeated, or NULL */

   /* The fractions of the draw's time that are due to geometry, to texture
    * look-ups and to the fragment shader. The analysis computes them from the
    * three times, and they add up to 1.
    */
   double geometry;
   double sampler;
   double fragment;

   /* A draw can do much more or less work in other frames than in the frame in
    * which it was timed, and this result may not hold there. This is the
    * fraction of the draw's cost over all frames that comes from frames in
    * which the draw's time and counts resemble those of the timed draw.
    */
   double speaks_for;
};

/* One measurement: a draw, a pass, a whole frame or a queue's command. Members
 * that do not apply are NONE, NaN or empty. Times count from profile::start_ns.
 * "values" and "experiment" are valid only during the visitor call that
 * receives the row.
 */
struct row {
   const struct columns *columns;
   const struct api *api;

   /* The name to show for the API. It differs from api->name if the context
    * uses a variant of the API, such as the one for embedded systems.
    */
   const char *api_name;

   const double *values;
   const char *status;
   const char *call;
   const char *label; /* the debug label of the program, or the kernel's name */
   const char *group;
   int64_t frame;

   /* For a draw in a context, the number of its shader program or pipeline. For
    * a queue's command, an index into profile::builds.
    */
   int64_t program;

   /* A hash of the program's or pipeline's content, or 0 if unknown. */
   uint64_t code_key;

   double start_ns; /* when the call was made, on the host */
   int64_t thread;  /* the kernel's id of the thread that made the call */
   double device_start_ns;

   /* For a queue's command, this is an index into profile::queues. For a draw,
    * pass or frame it is NONE, unless its context is really a device's queue
    * that the profiler recorded as a context. In that case it is the number of
    * that context.
    */
   int64_t queue;

   /* The members from here to "experiment" are for a draw, pass or frame. */
   enum spool_level level;
   int64_t context;
   int64_t pass;
   int64_t draw;
   int64_t draw_count;
   int64_t framebuffer;
   const char *framebuffer_label;

   /* The vertex count that the draw call's arguments give, or 0 if they give
    * none. It helps to recognise the same draw in other frames.
    */
   int64_t named_vertices;

   int64_t state;       /* an index into profile::states */
   int64_t call_number; /* the call's number in the replayed trace */
   double cpu_ns;
   double compile_ns; /* the part of cpu_ns that was spent compiling */
   bool rounds_disagree;
   const struct experiment *experiment;

   /* The members from here to local_size are for a queue's command. */
   int kind; /* enum work_kind */
   const char *direction;
   double wait_start_ns;
   int64_t wait_thread;

   /* A command can depend on an event that the program itself signals. This is
    * the time at which the program signalled an event that this command may
    * have been waiting for, or NaN if there is none. The analysis does not
    * count the command's wait up to that time as the runtime's overhead.
    */
   double released_ns;

   struct sizes global_size;

   /* The work group size. Its count is 0 if the runtime chose the size. */
   struct sizes local_size;

   /* The analysis fills in the remaining members. "cost" is the value by which
    * work is ranked, usually gpu_time, or NaN if that is missing. "ids" has the
    * total::id of the pass, shader program, kernel and so on whose sum includes
    * this measurement, or NONE where there is no such sum.
    */

   double cost;

   int64_t ids[TOTAL_KIND_COUNT];
   int bottleneck; /* enum bottleneck */
};

/* The particular call, shader program, draws or function that is to blame for a
 * frame's time.
 */
struct culprit {
   /* The description to show, or NULL if there is no culprit. */
   const char *text;

   const char *call;
   int64_t program;

   /* If a shader that was not yet linked into a program is to blame, this is
    * the number by which the API knows that shader. Otherwise it is 0.
    */
   int64_t shader;

   const char *label;
   double size_B;
   double time_ns;
   int64_t call_number;
   uint64_t code_key;

   /* The remaining members come from sampling the program's call stacks. Each
    * of their strings may be NULL.
    */
   const char *function; /* a function of the profiled program */
   const char *module;
   const char *file;
   int64_t line;
   int64_t thread; /* the kernel's id of the thread */
   const char *thread_name;
   const char *callers; /* one caller per line, the innermost first */

   /* If it is only a guess that "thread" is to blame, this text lists the
    * threads that might be, one per line.
    */
   const char *candidates;
};

#define NO_CULPRIT                                                             \
   ((struct culprit){NULL, "", NONE, 0, "", NAN, NAN, NONE, .line = NONE,      \
                     .thread = NONE})

/* The GPU time that a frame's commands spent on one kind of work: compiling,
 * uploading or reading back. "longest" describes the longest of those commands,
 * so that a report can name it if the frame is slow.
 */
struct device_work {
   uint32_t count;
   double time_ns;
   double size_B;
   struct culprit longest;
};

/* The work from one buffer swap to the next. "row" is the sum of all
 * measurements in the frame.
 */
struct frame {
   struct row row;
   int64_t run; /* which run of --repeat, counted from 0 */
   int64_t context_count;
   int64_t window;  /* the window whose swap ended the frame */
   double frame_ns; /* NaN if the program ended before the swap */

   /* How the thread that ended the frame spent its time, indexed by enum
    * spool_activity. If time_ns[0] is NaN, all elements are unknown.
    */
   double time_ns[SPOOL_ACTIVITY_COUNT];
   double upload_B;
   double readback_B;

   /* The members from here to device_work are the evidence from which the
    * analysis finds the activity (frame::cause) and the call or function
    * (frame::culprit) to blame for the frame's time. They are not kept in a
    * saved profile. In each struct culprit among them, "text" is not set.
    */

   /* quiet_sleep_ns is the time for which the frame's thread slept while no
    * other thread of the process ran or read from a disk, so that it cannot
    * have been waiting for them. fault_running_ns and fault_blocked_ns are the
    * thread's time in major page faults, on the CPU and blocked respectively.
    */
   double quiet_sleep_ns;
   double fault_running_ns;
   double fault_blocked_ns;
   uint32_t call_counts[SPOOL_ACTIVITY_COUNT];
   struct culprit longest_call[SPOOL_ACTIVITY_COUNT];
   struct device_work device_work[SPOOL_IN_READBACK + 1];

   /* The following members are computed once, when the profile is first
    * analysed. They do not change when a report selects a range of frames.
    */
   int cause; /* enum cause, or NONE before the analysis */
   bool is_hitch;
   struct culprit culprit;
   double gpu_ns;

   /* How many of the frame's measurements have no gpu_time. */
   int64_t untimed_rows;

   /* The frame's time without the profiler's overhead, by which frames are
    * ranked. It is NaN if no swap ended the frame.
    */
   double rank_ns;

   double cause_ns[CAUSE_COUNT];
   double bottleneck_ns[BOTTLENECK_COUNT];
   double measuring_ns; /* the GPU time that measuring each draw added */
};

/* The callbacks that receive rows and frames. Either may be NULL. */
struct visitor {
   void (*row)(struct row *row, void *data);
   void (*frame)(struct frame *frame, void *data);
   void *data;
};

/* Counts the measurements or frames that have one particular status, such as
 * "no result", so that the user can be warned that their values are not exact.
 */
struct flag {
   const char *status;
   int64_t count;
   const char *explanation;
};

extern const char *const level_names[],
   *const activity_names[], *const cause_names[], *const bottleneck_names[],
                                                     *const work_kind_names[];

/* These return a row (one measurement) or a frame that has no data yet.
 * "columns" says which metrics its values will have.
 */
struct row row_blank(const struct columns *columns, enum spool_level level);
struct frame frame_blank(const struct columns *columns);

static inline bool
row_is_queued(const struct row *row)
{
   return row->kind != NONE;
}

/* Returns whether the measured draw or command could not be timed separately.
 * It then has no gpu_time of its own, because another measurement in the same
 * frame includes its time.
 */
static inline bool
row_is_enclosed(const struct row *row)
{
   return g_str_equal(row->status, STATUS_ENCLOSED);
}

static inline double
row_value(const struct row *row, enum known metric)
{
   const int column = row->columns->known[metric];
   return column == NONE ? NAN : row->values[column];
}

/* A status, such as "exact" or "no result", says how far a measurement can be
 * trusted. This returns the worse of two statuses, which is the status that the
 * sum of the two measurements gets.
 */
const char *status_of_both(const char *first, const char *second);

/* Counts one more measurement with this status, in a list that has a struct
 * flag for each status. STATUS_EXACT needs no warning, and is not counted.
 */
void flags_add(GPtrArray *flags, const char *status);

/* Joins the numbers with the separator, as in "64x4". */
const char *sizes_text(const struct sizes *sizes, char separator);
