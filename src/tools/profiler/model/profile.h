/* SPDX-License-Identifier: MIT */

/*
 * This folder is the profiler's model: the plain structs that hold what a run
 * measured. Start reading the profiler here. The code in read/ fills the model
 * from a run's spool (the temporary files that the layers write, see
 * capture/spool.h) or from a saved file, analysis/ draws conclusions from it,
 * and write/ prints both. One model serves every API, so that each analysis and
 * each output format is written only once.
 *
 * Type          How many                            Owner
 * ------------  ----------------------------------  ---------------------------
 * api           one per API                         constant, in api/
 * profile       one per use of `run` or `replay`,   the subcommand
 *               or per saved file
 *  columns      one for the contexts' rows, and     the profile
 *               one for the queues' rows
 *   metric      one per value of a row              its columns
 *  round        one per execution of the program    the profile, in its runs
 *  context      one per context or graphics queue   the profile's pool
 *  queue        one per compute queue, or graphics  the profile's pool
 *               queue of a program without frames
 *  device       one per device that has queues      the profile's pool
 *  source       one per stage of a shader program   the profile's pool
 *  shader       one per result of the compiler      the profile's pool
 *  build        one per build of kernels            the profile's pool
 *  draw_state   one per distinct state of a draw    the profile's pool
 *  stacks       one, with all threads, functions    the profile
 *               and distinct call stacks
 * sample        one per stretch of a thread's time  on disk; see stacks_read()
 * row           one per draw, pass or command       on disk; see profile::read
 * frame         one per frame                       on disk; see profile::read
 * total         one per pass, program, debug        an analysis
 *               group, draw, kernel or transfer
 * verdict       one for the frames, and one for     an analysis
 *               the queues
 *
 * There can be millions of rows and frames, so they are not kept in memory.
 * They stay in the spool or the saved file, and are read again when needed.
 *
 * A "code object" is a shader program, a pipeline or a program of compute
 * kernels. It is identified by a hash of its content, the code_key, because an
 * API can reuse a name. pool.h explains how missing values are marked, and how
 * long strings and lists last.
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

   /* Which driver the context ran on: "system" for the one installed on the
    * system. For crocus-perf's own build of Mesa it is "crocus" or "iris", or
    * "unknown" for any other driver of that build.
    */
   const char *driver_used;

   /* Each of these three is true, false, or NONE if it is not known. */
   int is_software; /* the driver renders on the CPU, like llvmpipe */
   int has_module;  /* the driver has crocus-perf's counter code */
   int is_simulated;

   /* For an API that has device queues instead of contexts, the profiler
    * records each queue as a context, and sets queue_family, queue_index and
    * label. For a real context, the two numbers are NONE and the label is NULL.
    */
   int64_t queue_family;
   int64_t queue_index;
   const char *label;
};

struct source {
   const char *stage;
   const char *text;
};

/* The statistics that the driver's compiler reported for one shader stage. */
struct shader {
   int64_t context;
   int64_t program;
   const char *label;

   /* The shader stage, as parsed from the compiler's "message". It is NULL if
    * the message could not be parsed, and simd_width, instructions, spills and
    * fills are then NONE.
    */
   const char *stage;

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
   const char *blending; /* the blend function, or NULL if blending is off */
   bool tests_depth;
   GPtrArray *textures;
};

struct platform {
   int64_t number;
   const char *name, *vendor, *version;
};

/* How busy a device or queue was during the analysed frames. Time in which
 * several commands ran is counted only once.
 */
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
   int64_t device; /* always a valid index into profile::devices */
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

   /* NaN if the build happened while the profiler was not measuring. */
   double start_ns;

   double duration_ns;
   const char *options;

   /* The source text. It is NULL if the program was built from a binary, or if
    * an earlier build has the same source.
    */
   const char *source;

   /* The number of an earlier build with the same source, or NONE. */
   int64_t same_source_as;

   /* A hash of everything that the program was built from. */
   uint64_t code_key;

   int64_t thread;
};

/* The sums over all commands that the queues executed in one run. */
struct queue_totals {
   int64_t commands;
   int64_t timed_commands;
   GPtrArray *flags;
   double span_ns;
   GPtrArray *kernels; /* struct total, costliest first */
   GPtrArray *transfers;

   /* If --repeat runs the program several times, the remaining members are
    * saved to a file only for the first run.
    */
   double time_ns[QUEUE_ACTIVITY_COUNT];
   double build_ns;
   int64_t waits;
   double wait_ns;
   struct verdict verdict;
};

struct profile {
   GPtrArray *pool;

   /* The members from here to "rounds" are set before the program starts, and
    * say what to measure and how.
    */
   struct spool_options options;
   char **argv;

   /* The name of the driver that crocus-perf set the program up to use before
    * starting it. The user is warned if the program loaded a different driver.
    */
   const char *driver_offered;

   bool system_has_module;

   /* Text that says which missing permission hides the GPU's hardware counters
    * from this user, or NULL if none does.
    */
   const char *obstacle;

   /* The metrics (struct metric) that are measured but not shown, such as those
    * that only a user-defined counter reads.
    */
   GPtrArray *operands;

   /* --repeat measures the program in several runs, and a run may have to
    * execute the program or trace several times to measure all metrics. This
    * has an array for each run, with a struct round for each of its executions.
    */
   GPtrArray *runs;

   GPtrArray *rounds; /* the current run's element of "runs" */

   /* The program and its arguments, with any passwords and tokens masked. */
   GPtrArray *command;

   /* The first context that drew, whose device and driver the outputs name as
    * those of the whole profile. If there is no context, this holds the names
    * of the first queue's device and driver.
    */
   struct context first;

   bool is_simulated; /* some context ran on our simulated GPU */
   int64_t replay_passes;
   int64_t run_count;

   /* The N of --every N, with which draws are measured only in every Nth frame.
    * It is NONE if the profile was read from a file that does not record N.
    */
   int64_t every;

   /* With --every N, the draws are measured in this frame and in every Nth one
    * after it. It is NONE for a profile that was read from a file that does not
    * record this frame number.
    */
   int64_t every_from;

   int64_t exit_status;
   int64_t signal;
   int64_t lost_rows;

   /* The number of measurements whose results had not yet been read when the
    * program ended. If it ran several times, only the first execution counts.
    */
   int64_t unread_rows;

   bool is_timed_capture; /* --delay, --duration or --wait was given */
   bool hides_sources;
   bool is_cut_short; /* the replayed trace is truncated */
   bool is_complete;
   GPtrArray *problems; /* sentences that say why the profile is not complete */
   GPtrArray *warnings;
   GPtrArray *known_faults;

   /* Sentences about things that are not faults, such as data that was left out
    * on purpose.
    */
   GPtrArray *notes;

   /* Maps the name of a measurement's status, such as "no result", to the text
    * that explains it to the user.
    */
   GHashTable *explanations;
   struct memory_limit {
      double gb_s;
      const char *source;
   } memory_limit;

   /* The members from here to saved_bottleneck_advice describe graphics work,
    * which belongs to contexts and is divided into frames.
    */
   struct columns columns;
   GPtrArray *contexts;
   GPtrArray *shaders;
   GPtrArray *states;

   /* Maps the hash of a shader program (row::code_key) to its list of struct
    * source.
    */
   GHashTable *sources;

   /* For a profile that was read from a saved file, these are the file's lists
    * of passes, shader programs, debug groups and draws, each entry with its
    * summed cost (struct total). A saved measurement refers to the entries by
    * index, so that facts such as its program's hash are stored only once. The
    * lists are NULL if the profile was not read from a saved file.
    */
   GPtrArray *saved_totals[TOTAL_KIND_COUNT];

   /* For each cause of slow frames, the advice in the file from which the
    * profile was read. It is shown in place of the advice built into this
    * version of crocus-perf. An entry is NULL if there is no saved advice.
    */
   const char *saved_advice[CAUSE_COUNT];

   /* The saved file's advice for each part of the GPU that can limit a draw. */
   const char *saved_bottleneck_advice[BOTTLENECK_COUNT];

   /* The members from here to later_totals describe command queues, through
    * which a program runs kernels and transfers. If there is no queue,
    * queue_columns.api is NULL.
    */
   struct columns queue_columns;
   GPtrArray *platforms;
   GPtrArray *devices;
   GPtrArray *queues;
   GPtrArray *builds;

   /* A struct queue_totals for each run of --repeat after the first. For those
    * runs only these sums are kept, and not the individual commands.
    */
   GPtrArray *later_totals;

   /* The threads and stack samples of the first run of --repeat. */
   struct stacks stacks;

   /* The time on CLOCK_MONOTONIC from which all other times count. */
   double start_ns;

   /* Reads the measurements (struct row) and frames from disk, and passes them
    * to the visitor. Frames come in rising order, each after the measurements
    * of its draws or passes. The commands of queues come last. If "later" is
    * false, it reads the first run of --repeat. If it is true, it reads the
    * other runs, but only their frames.
    */
   void (*read)(const struct profile *profile, bool later,
                const struct visitor *visitor);
   struct reader *reader;
};

/* The state that profile::read needs about the files from which it reads the
 * measurements. There are two implementations, one for a saved profile and one
 * for the temporary files of a run. Each has this struct as the first member of
 * a larger struct.
 */
struct reader {
   void (*close)(struct reader *reader);

   /* Reading stopped at damaged data, and an error message has been printed. */
   bool is_damaged;
};

struct frame_range {
   uint64_t first;
   uint64_t last;
};

#define ALL_FRAMES ((struct frame_range){0, UINT64_MAX})

void profile_init(struct profile *profile);
void profile_clear(struct profile *profile);

/* Initialises an empty profile that has the same options and metrics as the
 * profile "plan", so that one more run of the program can be measured and
 * analysed separately. The new profile shares the lists of metrics and warnings
 * with "plan", so it must be cleared before "plan" is.
 */
void profile_init_from_plan(struct profile *profile,
                            const struct profile *plan);

/* Removes duplicate source texts from profile::builds. The first build with a
 * text keeps it, and later ones refer to that build through
 * build::same_source_as.
 */
void profile_share_sources(struct profile *profile);

/* Starts the next run of --repeat. A run may execute the program several times,
 * each time with different metrics, and profile::rounds has an entry for each
 * execution. This points profile::rounds to a new array, whose entries measure
 * the same metrics as in the previous run.
 */
void profile_add_run(struct profile *profile);

/* Prints a warning, and also stores it in the profile for those who see only
 * the saved file. A repeated warning is ignored.
 */
void profile_warn(struct profile *profile, const char *format, ...)
   G_GNUC_PRINTF(2, 3);

/* Adds a remark to profile::notes, which the reports show. Unlike a warning, it
 * is not printed at once. A repeated remark is ignored.
 */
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

/* Returns whether the frame number is in the range. NONE, for work that belongs
 * to no frame, counts as frame 0.
 */
static inline bool
range_holds(struct frame_range range, int64_t frame)
{
   return (uint64_t)MAX(frame, 0) >= range.first &&
          (uint64_t)MAX(frame, 0) <= range.last;
}
