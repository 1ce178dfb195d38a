/* SPDX-License-Identifier: MIT */

/* A piece of GPU work, and a frame. profile.h has the table of types. */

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
   CAUSE_DRIVER, /* API calls that draw nothing */
   CAUSE_PROGRAM,
   CAUSE_IO,
   CAUSE_STARVED,
   CAUSE_IDLE,
   CAUSE_UNKNOWN,
   CAUSE_COUNT,
};

/* What held the GPU back in a draw. */
enum bottleneck {
   BOTTLENECK_VERTEX,
   BOTTLENECK_FRAGMENT,
   BOTTLENECK_SAMPLER,
   BOTTLENECK_MEMORY,
   BOTTLENECK_COMPUTE,
   BOTTLENECK_PIXEL, /* the fragment shader or the sampler */
   BOTTLENECK_UNKNOWN,
   BOTTLENECK_COUNT,
};

/* Only the kinds of a queue's commands have names in the files. */
enum work_kind {
   WORK_KERNEL,
   WORK_TRANSFER,
   WORK_MAP,
   WORK_FILL,
   WORK_DRAW,
   WORK_PIXELS, /* it has no vertices, as a clear or a blit */
   WORK_DISPATCH,
};

/* The ways in which cost is added up over the frames. */
enum total_kind {
   TOTAL_PASS,
   TOTAL_PROGRAM,
   TOTAL_GROUP,
   TOTAL_DRAW, /* its key holds the ids of those before it */
   TOTAL_KERNEL,
   TOTAL_TRANSFER,
   TOTAL_KIND_COUNT,
};

/* A few whole numbers, such as a work size. Missing if there are none. */
struct sizes {
   unsigned count;
   int64_t of[4];
};

/* A draw's time on the GPU when it was repeated alone. NaN where not tried. */
struct experiment {
   double whole_ns;
   double without_pixels_ns;
   double tiny_textures_ns;
   const char *left_out; /* why it was not repeated, or NULL */

   /* In a total: the parts of the draw's time that they show, adding up to 1.
    */
   double geometry;
   double sampler;
   double fragment;
   double speaks_for; /* the share of the total's cost, in rows near it */
};

/* What does not apply is missing. Times count from the profile's origin. The
 * values and the experiment last as long as the call that shows the row.
 */
struct row {
   const struct columns *columns;
   const struct api *api;
   const char *api_name; /* it may name a dialect of that API */
   const double *values;
   const char *status;
   const char *call;
   const char *label; /* of its code object */
   const char *group;
   int64_t frame;
   int64_t program; /* a context's name for it; or an index among the builds */
   uint64_t code_key; /* a hash of the code object's content, or 0 */
   double start_ns;   /* on the host */
   int64_t thread;    /* the system's id of the one that made the call */
   double device_start_ns;

   /* Among profile::queues; or the row's context, if that is a queue. */
   int64_t queue;

   /* On a context's track. */
   enum spool_level level;
   int64_t context;
   int64_t pass;
   int64_t draw;
   int64_t draw_count;
   int64_t framebuffer;
   const char *framebuffer_label;
   int64_t named_vertices; /* by a draw's arguments; 0 if they do not say */
   int64_t state;          /* among profile::states */
   int64_t call_number;    /* in the trace of a replay */
   double cpu_ns;
   double compile_ns; /* of cpu_ns */
   bool rounds_disagree;
   const struct experiment *experiment;

   /* On a queue's track. */
   int kind; /* enum work_kind */
   const char *direction;
   double wait_start_ns;
   int64_t wait_thread;
   double
      released_ns; /* when the host set a user event, while it was pending */
   struct sizes global_size;
   struct sizes local_size; /* missing if the runtime chose */

   /* The analysis adds these. */
   double cost; /* the value by which totals are ranked; it may be missing */
   int64_t ids[TOTAL_KIND_COUNT];
   int bottleneck; /* enum bottleneck */
};

/* The call, code object, draws or function behind a frame's cause. */
struct culprit {
   const char *text; /* NULL if there is none */
   const char *call;
   int64_t program;
   int64_t shader; /* one that is not linked yet */
   const char *label;
   double size_B;
   double time_ns;
   int64_t call_number;
   uint64_t code_key;

   /* From the stack samples. Each text may be NULL. */
   const char *function; /* of the program */
   const char *module;
   const char *file;
   int64_t line;
   int64_t thread; /* the system's id */
   const char *thread_name;
   const char *callers;    /* a line for each, the innermost first */
   const char *candidates; /* a line for each thread, if `thread` is a guess */
};

#define NO_CULPRIT                                                             \
   ((struct culprit){NULL, "", NONE, 0, "", NAN, NAN, NONE, .line = NONE,      \
                     .thread = NONE})

/* The commands that made the GPU spend time on one activity in a frame. */
struct device_work {
   uint32_t count;
   double time_ns;
   double size_B;
   struct culprit longest;
};

/* The sum of the rows from one swap to the next, and the time between them. */
struct frame {
   struct row row;
   int64_t run; /* of --repeat */
   int64_t context_count;
   int64_t window;  /* whose swap ended it */
   double frame_ns; /* missing if the program ended before the swap */

   /* The time of the thread that ended it. All are missing, or none. */
   double time_ns[SPOOL_ACTIVITY_COUNT];
   double upload_B;
   double readback_B;

   /* Only the spools tell these. A call has no text yet. */
   double quiet_sleep_ns; /* these three as in struct spool_times */
   double fault_running_ns;
   double fault_blocked_ns;
   uint32_t call_counts[SPOOL_ACTIVITY_COUNT];
   struct culprit longest_call[SPOOL_ACTIVITY_COUNT];
   struct device_work device_work[SPOOL_IN_READBACK + 1];

   /* Settled once, when the profile is made, whatever range is looked at. */
   int cause; /* enum cause; NONE until then */
   bool is_hitch;
   struct culprit culprit;
   double gpu_ns;
   int64_t untimed_rows; /* whose gpu_time is missing */
   double rank_ns;       /* by which the slowest are chosen */
   double cause_ns[CAUSE_COUNT];
   double bottleneck_ns[BOTTLENECK_COUNT];
   double measuring_ns; /* the GPU time that measuring each draw added */
};

/* Either function may be NULL. */
struct visitor {
   void (*row)(struct row *row, void *data);
   void (*frame)(struct frame *frame, void *data);
   void *data;
};

/* How many rows or frames have a status other than STATUS_EXACT. */
struct flag {
   const char *status;
   int64_t count;
   const char *explanation;
};

extern const char *const level_names[],
   *const activity_names[], *const cause_names[], *const bottleneck_names[],
                                                     *const work_kind_names[];

/* With nothing but their columns. */
struct row row_blank(const struct columns *columns, enum spool_level level);
struct frame frame_blank(const struct columns *columns);

static inline bool
row_is_queued(const struct row *row)
{
   return row->kind != NONE;
}

/* Such a row has no gpu_time, but another row of its frame holds that time. */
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

/* The status of the sum of two rows. */
const char *status_of_both(const char *first, const char *second);

/* Counts a status in a list of struct flag. */
void flags_add(GPtrArray *flags, const char *status);

/* As "64x4", with that separator. */
const char *sizes_text(const struct sizes *sizes, char separator);
