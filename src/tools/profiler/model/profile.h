/* SPDX-License-Identifier: MIT */

/*
 * The model. Start reading the profiler here.
 *
 * Type          How many                            Owner
 * ------------  ----------------------------------  ---------------------------
 * api           one per API                         constant, in api/
 * profile       one per use of `run` or `replay`,   the subcommand
 *               or per saved file
 *  columns      one for the contexts' rows, one     the profile
 *               for the queues'
 *  metric       one per value of a row              its columns
 *  round        one per execution of the program    the profile, in its runs
 *  context      one per track that has frames       the profile's pool
 *  queue        one per track of commands           the profile's pool
 *  device       one per device that has queues      the profile's pool
 *  source       one per stage of a shader program   the profile's pool
 *  shader       one per result of the compiler      the profile's pool
 *  build        one per build of kernels            the profile's pool
 *  draw_state   one per distinct state of a draw    the profile's pool
 *  stacks       one: the threads, the functions     the profile
 *               and the distinct call stacks
 * sample        one per stretch of a thread's time  on disk; see stacks_read()
 * row           one per draw, pass or command       on disk; see profile::read
 * frame         one per frame                       on disk; see profile::read
 * total         one per pass, program, debug        an analysis
 *               group, draw, kernel or transfer
 * verdict       one for the frames, one for the     an analysis
 *               queues
 *
 * Rows and frames may be millions. They stay in the spools or the saved file,
 * and whoever needs them reads them again. pool.h says what is missing, and how
 * long texts and lists last.
 */

#pragma once

#include "round.h"
#include "rules.h"
#include "stacks.h"
#include "total.h"

#define MAX_RUNS 1000

struct context {
   int64_t number;
   int64_t process;
   const char *api_name;
   const char *device;
   const char *driver;
   const char *driver_used; /* "system", our "crocus" or "iris", or "unknown" */

   /* True, false or NONE. */
   int is_software; /* the CPU's cores do the GPU's work */
   int has_module;  /* the driver has our counter module */
   int is_simulated;

   /* For a context that is one of a device's queues; else NONE and NULL. */
   int64_t queue_family;
   int64_t queue_index;
   const char *label;
};

struct source {
   const char *stage;
   const char *text;
};

/* What the driver's compiler made of one stage. */
struct shader {
   int64_t context;
   int64_t program;
   const char *label;
   const char
      *stage; /* NULL, and no figures, for a message that we cannot read */
   int64_t simd_width;
   int64_t instructions;
   int64_t spills;
   int64_t fills;
   const char *message;
   uint64_t code_key;
};

struct texture {
   int64_t unit;
   int64_t name;
   const char *label;
   const char *target;
   int64_t width, height, depth;
   const char *format;
   const char *min_filter;
};

struct draw_state {
   struct target {
      int64_t samples;
      int64_t width, height;
      const char *format;
   } target;
   struct sizes viewport;
   const char *blending; /* NULL if it is off */
   bool tests_depth;
   GPtrArray *textures;
};

struct platform {
   int64_t number;
   const char *name, *vendor, *version;
};

/* The analysis sets this for its range. Commands that overlap count once. */
struct load {
   int64_t commands;
   double busy_ns;
   double busy_share;
};

struct device {
   int64_t number;
   int64_t platform;
   const char *name, *vendor, *type, *version, *driver_version;
   double address_bits, compute_units, max_work_group;
   double global_memory_B, local_memory_B;
   struct load load;
};

struct queue {
   int64_t number;
   int64_t device; /* always a valid index */
   int64_t process;
   bool is_out_of_order;
   const char *api_name;
   struct load load;
};

struct build {
   int64_t number;
   int64_t process;
   const char *call;
   bool succeeded;
   double start_ns; /* missing if it lies outside the capture */
   double duration_ns;
   const char *options;
   const char *source; /* NULL for a binary, and where another build has it */
   int64_t same_source_as; /* that build */
   uint64_t code_key;      /* a hash of all that it was built from */
   int64_t thread;
};

/* What one run's commands add up to. */
struct queue_totals {
   int64_t commands;
   int64_t timed_commands;
   GPtrArray *flags;
   double span_ns;
   GPtrArray *kernels; /* struct total, costliest first */
   GPtrArray *transfers;

   /* Not kept of a later run. */
   double time_ns[QUEUE_ACTIVITY_COUNT];
   double build_ns;
   int64_t waits;
   double wait_ns;
   struct verdict verdict;
};

struct profile {
   GPtrArray *pool;

   /* What `run` or `replay` sets out to do. */
   struct spool_options options;
   char **argv;
   const char *driver_offered; /* as driver_name() gives it */
   bool system_has_module;
   const char *obstacle; /* as catalog_obstacle() gives it */
   GPtrArray *operands;  /* struct metric: those that are no columns */
   GPtrArray *runs;      /* for each of --repeat, an array of struct round */
   GPtrArray *rounds;    /* those of the latest run */

   /* What ran, on what, and how it ended. */
   GPtrArray *command;
   struct context first; /* the first context that drew, or a queue's device */
   bool is_simulated;    /* any context was */
   int64_t replay_passes;
   int64_t run_count;
   int64_t every;         /* as --every; missing in an older file */
   int64_t every_from;    /* a frame that has rows; missing in an older file */
   bool is_timed_capture; /* by --delay, --duration or --wait */
   int64_t exit_status;
   int64_t signal;
   int64_t lost_rows;
   int64_t unread_rows; /* of the first round, when the program ended */
   bool is_cut_short;   /* the trace of a replay */
   bool is_complete;
   GPtrArray *problems; /* sentences: why it is not */
   GPtrArray *warnings;
   GPtrArray *known_faults;
   GPtrArray *notes; /* on what was left out on purpose, or is as expected */
   bool hides_sources;
   GHashTable *explanations; /* by status */
   struct memory_limit {
      double gb_s;
      const char *source;
   } memory_limit;

   /* The contexts' work. */
   struct columns columns;
   GPtrArray *contexts;
   GPtrArray *shaders;
   GPtrArray *states;
   GHashTable *sources; /* a row::code_key to a list of struct source */

   /* As a saved file has them. Its rows refer to them for what they share. */
   GPtrArray *saved_totals[TOTAL_KIND_COUNT];
   const char *saved_advice[CAUSE_COUNT]; /* see profile_advice() */

   /* The queues' work. Its columns have no API if there is no queue. */
   struct columns queue_columns;
   GPtrArray *platforms;
   GPtrArray *devices;
   GPtrArray *queues;
   GPtrArray *builds;
   GPtrArray
      *later_totals; /* struct queue_totals: the later runs have no rows */

   /* The first run's threads. */
   struct stacks stacks;
   double start_ns; /* the origin of all times, on CLOCK_MONOTONIC */

   /* Shows the first run's frames in rising order, each after its rows, and
    * then the queues' rows. With `later` it shows the frames of the other runs.
    */
   void (*read)(const struct profile *profile, bool later,
                const struct visitor *visitor);
   struct reader *reader;
};

/* The state of `read` begins with this. */
struct reader {
   void (*close)(struct reader *reader);
   bool is_damaged; /* a reading broke off, with an error message */
};

struct frame_range {
   uint64_t first;
   uint64_t last;
};

#define ALL_FRAMES ((struct frame_range){0, UINT64_MAX})

void profile_init(struct profile *profile);
void profile_clear(struct profile *profile);

/* For a further run that is analysed by itself. The new profile has the plan's
 * options, and borrows its metrics and warnings, so clear it before the plan.
 */
void profile_init_from_plan(struct profile *profile,
                            const struct profile *plan);

/* Leaves each source with the first build that has it. */
void profile_share_sources(struct profile *profile);

/* For --repeat: moves profile::rounds on to fresh ones with the same metrics.
 */
void profile_add_run(struct profile *profile);

/* Prints a warning, and keeps it for whoever gets only a file. */
void profile_warn(struct profile *profile, const char *format, ...)
   G_GNUC_PRINTF(2, 3);

/* Keeps a sentence for the outputs, once. */
void profile_note(struct profile *profile, const char *format, ...)
   G_GNUC_PRINTF(2, 3);

static inline const struct round *
profile_first_round(const struct profile *profile)
{
   const GPtrArray *rounds = profile->runs->pdata[0];
   return rounds->pdata[0];
}

static inline struct device *
profile_device_of(const struct profile *profile, int64_t queue)
{
   return profile->devices
      ->pdata[((struct queue *)profile->queues->pdata[queue])->device];
}

static inline bool
range_is_all(struct frame_range range)
{
   return range.first == 0 && range.last == UINT64_MAX;
}

/* A program without frames has all its rows in frame 0. */
static inline bool
range_holds(struct frame_range range, int64_t frame)
{
   return (uint64_t)MAX(frame, 0) >= range.first &&
          (uint64_t)MAX(frame, 0) <= range.last;
}
