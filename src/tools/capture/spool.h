/* SPDX-License-Identifier: MIT */

/*
 * The spool is the temporary folder through which the layers pass their
 * measurements to the crocus-perf command. Its files are memory-mapped, so a
 * row is safe as soon as it is written, even if the program crashes.
 *
 * The command creates the file "session". Each context in the program appends
 * records to a file that is named after the context's number. Alternatively, a
 * layer can write one file for each process, called a stream, with record types
 * of its own. The command and the layers come from the same build, so the
 * format is private. Change SPOOL_MAGIC whenever the format changes.
 */

#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define SPOOL_VARIABLE          "CROCUS_PERF_SPOOL"
#define SPOOL_SESSION_FILE      "session"
#define SPOOL_PRELOADED_LIBRARY "libcrocus-perf-layer.so"
#define SPOOL_MAGIC             UINT64_C(0x386c6f6f70737063) /* "cpspool8" */

/* Marks each struct that is in the spool, so that a 32-bit program lays it out
 * as the 64-bit command does. 32-bit x86 aligns 64-bit members to 4 bytes, and
 * Microsoft's rules align them to 8. Such a struct must have no pointer, long
 * or size_t.
 */
#ifdef __i386__
#define SPOOL_LAYOUT __attribute__((ms_struct))
#else
#define SPOOL_LAYOUT
#endif

/* Files are divided into chunks, and no record crosses a chunk boundary. A
 * record size of 0 marks the end of a chunk's records.
 */
#define SPOOL_CHUNK_B      65536
#define SPOOL_MAX_METRICS  4096 /* in one execution of the program */
#define SPOOL_MAX_TEXTS    8
#define SPOOL_MAX_TEXT_B   1024 /* with the terminator */
#define SPOOL_MAX_NAME_B   128
#define SPOOL_MAX_PIECE_B  32768 /* of a source text */
#define SPOOL_MAX_TEXTURES 32
#define SPOOL_MAX_STARTED  64
#define SPOOL_MAX_APIS     8 /* layers/apis.h numbers them */

/* A shader that the program supplied as a binary is stored in a file of its
 * own. The name is this prefix, followed by the shader's key in hexadecimal.
 */
#define SPOOL_CODE_PREFIX "code-"

/* For a call that does not come from a trace. */
#define SPOOL_NO_CALL_NUMBER UINT64_MAX

enum spool_level {
   SPOOL_FRAME,
   SPOOL_PASS,
   SPOOL_DRAW,
};

enum spool_frame_end {
   SPOOL_END_SWAP,
   SPOOL_END_FINISH,
   SPOOL_END_FLUSH,
};

/* Where a context's values of one metric come from. */
enum spool_provider {
   SPOOL_PROVIDER_NONE,
   SPOOL_PROVIDER_COUNTERS,
   SPOOL_PROVIDER_TIMER,
   SPOOL_PROVIDER_STATISTICS,
   SPOOL_PROVIDER_CALLS,
   SPOOL_PROVIDER_CPU,
   SPOOL_PROVIDER_INTEL_QUERY, /* another driver's */
   SPOOL_PROVIDER_AMD_MONITOR, /* another driver's */
   SPOOL_PROVIDER_COUNT,
};

/* A row's status is the driver's Result Status, or one of these. */
enum spool_status {
   SPOOL_EXACT = 0,
   SPOOL_PROGRAM_QUERY = 1000,
   SPOOL_UNCOUNTABLE,
   SPOOL_UNMATCHED,
   SPOOL_DISJOINT,       /* the GPU's clock jumped: there is no gpu_time */
   SPOOL_REJECTED,       /* the API refused the call, so it did no work */
   SPOOL_OPEN_PRIMITIVE, /* a display list left no place to measure */
   SPOOL_UNVERIFIED,     /* it has another driver's counters */
   SPOOL_INCOMPLETE,     /* a frame, some of whose rows were lost */
   SPOOL_NO_RESULT,      /* the driver did not measure it */
   SPOOL_COMPILED, /* a compile interrupted it, so gpu_time is an estimate */

   /* Its GPU time is included in the next SPOOL_ENCLOSING row. */
   SPOOL_ENCLOSED,

   /* Its gpu_time includes the SPOOL_ENCLOSED rows before it. */
   SPOOL_ENCLOSING,

   SPOOL_UNFINISHED, /* the program ended before the GPU had done it */
};

/* A row has only one status. A status that explains missing values outranks one
 * that only casts doubt on a value.
 */
static inline int
spool_status_severity(uint32_t status)
{
   switch (status) {
   case SPOOL_EXACT:
      return 0;
   case SPOOL_UNVERIFIED:
      return 1;
   case SPOOL_COMPILED:
      return 2;
   default:
      return 3;
   }
}

/* Returns the more severe status, or the first if they are equally severe. */
static inline uint32_t
spool_status_of_both(uint32_t first, uint32_t second)
{
   return spool_status_severity(second) > spool_status_severity(first) ? second
                                                                       : first;
}

struct SPOOL_LAYOUT spool_metric {
   char symbol[SPOOL_MAX_NAME_B];
   char counter_name[SPOOL_MAX_NAME_B]; /* the driver's name for it */
   bool needs_set;
   uint8_t listed_by; /* enum spool_provider, for another driver's counter */
};

struct SPOOL_LAYOUT spool_options {
   enum spool_level level;
   enum spool_frame_end frame_end;
   uint64_t first_frame;
   uint64_t last_frame;
   uint32_t every; /* only every Nth frame gets rows for its passes or draws */
   bool stop_after_last_frame;
   bool is_replay;
   bool explains;       /* run experiments on the costliest draws */
   bool is_trial;       /* the program is our own probe, which draws nothing */
   bool lists_counters; /* providers list all their counters */
};

/* The command turns the capture on and off. A frame is measured if the capture
 * was on when the frame began.
 */
enum spool_capture {
   SPOOL_CAPTURE_ON,
   SPOOL_CAPTURE_NOT_YET,
   SPOOL_CAPTURE_OVER,
};

/* A program that one of the profiled processes has started. */
struct SPOOL_LAYOUT spool_started {
   char path[256];
   char launcher[256];     /* the program or script that started it */
   uint32_t obstacles;     /* enum obstacle, in obstacles.h */
   uint32_t process_count; /* spool_session::process_count at that time */
};

/* A ring buffer of the most recently started programs. An entry's path is empty
 * if the program failed to start.
 */
struct SPOOL_LAYOUT spool_started_list {
   _Atomic uint32_t count;
   struct spool_started latest[SPOOL_MAX_STARTED];
};

struct SPOOL_LAYOUT spool_session {
   uint64_t magic;
   struct spool_options options;

   /* For stack samples; see stack_ring.h. */
   bool samples_stacks;
   uint32_t stack_timer_ns;  /* the timers' interval; 0 if none are needed */
   uint32_t seccomp_filters; /* how many the command itself has */

   /* Shared by every process of the program. */
   _Atomic uint32_t capture;      /* enum spool_capture */
   _Atomic uint64_t frames_ended; /* the last ended frame, plus 1 */
   _Atomic uint64_t frames_taken; /* the last reserved frame, plus 1 */
   _Atomic uint32_t context_count;
   _Atomic uint64_t window_count;
   _Atomic uint32_t stream_count;     /* of per-process files */
   _Atomic uint64_t record_count;     /* in all files; reveals lost records */
   _Atomic uint32_t open_frames;      /* measured, and not yet ended */
   _Atomic uint64_t unread_rows;      /* ended, and not yet written */
   _Atomic uint64_t pending_commands; /* still waiting for GPU times */
   _Atomic uint64_t lost_rows;        /* due to "error" or a full queue */
   _Atomic int error; /* an errno; nothing is written after it */

   /* For --stop: the ID of the process that is waiting to be killed, or 0. */
   _Atomic int32_t asks_to_stop;

   /* Clues to why a process was not measured. */
   _Atomic uint32_t process_count; /* that loaded a layer */
   struct spool_started_list started;
   struct spool_started_list started_without_layer; /* they had an obstacle */
   char deep_bound[256]; /* the last library loaded with RTLD_DEEPBIND */

   /* The program looked up the API's functions. */
   _Atomic bool uses_api[SPOOL_MAX_APIS];

   /* The API's loader has loaded our layer. */
   _Atomic bool has_layer[SPOOL_MAX_APIS];

   /* For each API, the name of an environment variable whose value would keep
    * the API's loader from loading our layer, or empty.
    */
   char wrong_variable[SPOOL_MAX_APIS][32];

   /* Only the command writes the members from here on. If it is killed,
    * has_ended stays false.
    */
   bool has_not_started;
   bool has_ended;
   bool was_stopped; /* by --stop; wait_status is then 0 */
   int wait_status;
   char why_nothing[SPOOL_MAX_TEXT_B]; /* why no row was measured, or empty */

   /* Why a process that used the GPU had no layer, or empty. */
   char why_process_missed[SPOOL_MAX_TEXT_B];

   uint32_t metric_count;
   struct spool_metric metrics[];
};

/*
 * In a context's file, frames come in rising order, each like this:
 *
 *    for each pass or draw:  [SPOOL_EXPERIMENT] [SPOOL_COMMAND] SPOOL_ROW
 *    if it ended the frame:  SPOOL_TIMES SPOOL_CULPRIT...
 *    SPOOL_DEVICE_WORK...
 *    SPOOL_ROW at the level SPOOL_FRAME
 *
 * The other records stand anywhere before the first row that refers to them;
 * a program may be in the file of another context, which linked it.
 */
enum spool_record_type {
   SPOOL_CONTEXT, /* always first */
   SPOOL_ROW,
   SPOOL_SHADER,
   SPOOL_TIMES,
   SPOOL_CULPRIT,
   SPOOL_PROGRAM,
   SPOOL_SOURCE,
   SPOOL_STATE,
   SPOOL_EXPERIMENT,
   SPOOL_COUNTER_GROUP,
   SPOOL_COUNTER,
   SPOOL_QUEUE, /* if the context has one, it is second */
   SPOOL_COMMAND,
   SPOOL_BUILD,
   SPOOL_CODE,
   SPOOL_DEVICE_WORK,
};

/* How a record is stored. Most of a row equals the row before it, and each new
 * page of the spool costs the program some microseconds. So a row can be stored
 * as its differences from the previous one.
 */
enum spool_form {
   SPOOL_FORM_PLAIN,

   /* The layer may still update its fixed part, so the checksum omits that
    * part.
    */
   SPOOL_FORM_OPEN,

   SPOOL_FORM_BASE, /* plain, and a base for SPOOL_FORM_CHANGES */

   /* The differences from the chunk's previous SPOOL_FORM_BASE or
    * SPOOL_FORM_CHANGES record, which has the same length when decoded. The
    * body is a uint64_t with one bit for each 8-byte word that differs,
    * followed by those words.
    */
   SPOOL_FORM_CHANGES,
};

#define SPOOL_MAX_BASE_WORDS 64

/* Each record is this header and size_B more bytes: the type's struct (the
 * "fixed part"), an optional array, and some NUL-terminated texts. The comments
 * on the structs below say what the array and the texts hold. A reader skips
 * types that it does not know.
 */
struct SPOOL_LAYOUT spool_header {
   _Atomic uint32_t size_B;
   uint32_t checksum; /* see checksum.h */
   uint16_t fixed_B;
   uint16_t array_B;
   uint16_t type;
   uint8_t text_count;
   uint8_t form; /* enum spool_form */
};

/* Array: a uint8_t provider for each metric.
 * Texts: renderer, version, the driver's file, and its name if it is one that
 * our Mesa has too. The last two are empty where they are not known.
 */
struct SPOOL_LAYOUT spool_context {
   uint64_t first_frame;
   uint32_t process_id;
   uint32_t api;
   uint32_t is_software; /* the CPU's cores do the GPU's work */
   uint32_t is_simulated;
   uint32_t has_module; /* the driver has our counter module */
};

/* Array: a double for each metric, NaN where there is no value. Texts: the
 * call, the shader program's label, the debug group, the framebuffer's label.
 *
 * Each context that works in a frame writes one row of level SPOOL_FRAME, and
 * the frame is the sum of those rows. Such a row has an array only if the frame
 * was measured as a single row. Only the context that swapped sets frame_ns. If
 * no context did, the program ended before the swap.
 *
 * In a replay, objects have the names that the trace gives them.
 */
struct SPOOL_LAYOUT spool_row {
   uint64_t frame;
   uint64_t start_ns;        /* CLOCK_MONOTONIC */
   uint64_t device_start_ns; /* by the same clock; 0 if the API does not say */
   uint64_t cpu_ns;
   uint64_t frame_ns;    /* with the wait in the swap; 0 if there was no swap */
   uint64_t compile_ns;  /* part of cpu_ns, but not of gpu_time */
   uint64_t program_key; /* spool_program::key; 0 without a program */
   uint64_t call_number; /* of a draw, a pass's first draw, or the swap */
   uint32_t level;
   uint32_t pass;
   uint32_t draw;
   uint32_t draw_count;
   uint32_t program;
   uint32_t framebuffer;
   uint32_t status;
   uint32_t state;          /* a draw's spool_state::id, or 0 */
   uint32_t named_vertices; /* the vertex count in the call's arguments, or 0 */
   uint32_t thread_id;
};

/* No array. Text: the driver's message. */
struct SPOOL_LAYOUT spool_shader {
   uint32_t program;
   uint32_t link; /* counts the context's links */
   uint64_t program_key;
};

/* What a thread can spend its time on. */
enum spool_activity {
   SPOOL_IN_COMPILE, /* and link, also in a program's first draw */
   SPOOL_IN_UPLOAD,
   SPOOL_IN_READBACK, /* with any wait for the GPU that it needs */
   SPOOL_IN_WAIT,     /* waiting for a fence, a query or an idle GPU */
   SPOOL_IN_DRAW,     /* the driver's work for each call */

   /* Time in a draw or flush that waits for the GPU. On a software renderer,
    * also the shading of vertices within the call.
    */
   SPOOL_IN_GPU,

   SPOOL_IN_SWAP,     /* presenting, or waiting there for the GPU or vsync */
   SPOOL_IN_ALLOCATE, /* calls that create storage without sending data */
   SPOOL_IN_PROGRAM,  /* running outside the calls above */
   SPOOL_IN_SLEEP,    /* blocked outside the calls above */
   SPOOL_IN_STARVED,  /* ready to run, while other processes had the cores */
   SPOOL_IN_PROFILER,
   SPOOL_IN_OTHER_WINDOWS, /* spent on other windows' frames */
   SPOOL_ACTIVITY_COUNT,
};

/* How the time between two swaps of a window was spent, by the threads on which
 * its context was current. The elements of "ns" add up to the frame's frame_ns,
 * or to its cpu_ns if there was no swap.
 */
struct SPOOL_LAYOUT spool_times {
   uint64_t frame;
   uint64_t window; /* from 1, within the session; 0 if there was no swap */
   uint64_t ns[SPOOL_ACTIVITY_COUNT];
   uint64_t quiet_sleep_ns; /* the part of SPOOL_IN_SLEEP in which the whole
                             * process neither ran nor read from a disk */
   /* The part of SPOOL_IN_PROGRAM that major page faults took. */
   uint64_t fault_running_ns;

   uint64_t fault_blocked_ns; /* likewise for SPOOL_IN_SLEEP */
   uint64_t upload_B;
   uint64_t readback_B;
   uint32_t calls[SPOOL_ACTIVITY_COUNT];
};

/* A frame's longest call of one activity: compile, upload, readback or wait.
 * For a compile, "ns" is the sum of all calls for one shader program. Texts:
 * the call, the shader program's label.
 */
struct SPOOL_LAYOUT spool_culprit {
   uint64_t frame;
   uint64_t ns;
   uint64_t size_B; /* 0 if it has none */
   uint64_t program_key;
   uint64_t call_number;
   uint32_t activity;
   uint32_t program; /* 0 for a shader that is not linked yet */
   uint32_t shader;  /* the unlinked shader, or 0 */
};

/* Written each time a shader program is linked. The key is a hash of the
 * sources, so it is the same in every context and run. SPOOL_SOURCE records
 * follow, unless an earlier link has written them or the shader program was
 * loaded as a binary.
 */
struct SPOOL_LAYOUT spool_program {
   uint64_t key;
   uint32_t program;
};

/* Array: a piece of one shader's text, unterminated; offset_B 0 starts the next
 * shader. Text: its stage, as "vertex" or "fragment".
 */
struct SPOOL_LAYOUT spool_source {
   uint64_t program_key;
   uint64_t offset_B;
};

#define SPOOL_MAX_ENUM_B 48

struct SPOOL_LAYOUT spool_texture {
   uint32_t unit;
   uint32_t name;
   uint32_t width, height, depth; /* 0 if the API does not tell */
   char target[SPOOL_MAX_ENUM_B];
   char format[SPOOL_MAX_ENUM_B];
   char min_filter[SPOOL_MAX_ENUM_B];
   char label[SPOOL_MAX_NAME_B];
};

/* The state that a draw used. Array: a spool_texture for each texture that it
 * can sample. Texts: the render target's format, the blend function (empty if
 * blending is off).
 */
struct SPOOL_LAYOUT spool_state {
   uint32_t id;            /* from 1, within the context */
   uint32_t width, height; /* of the target; 0 if the API does not tell */
   uint32_t samples;
   int32_t viewport[4];
   uint32_t tests_depth;
};

/* The result of an --explain experiment on the next row's draw: its GPU times
 * when it is repeated alone into a scratch target. A variant that was not tried
 * is NaN. Text: why the draw could not be repeated, or empty.
 */
struct SPOOL_LAYOUT spool_experiment {
   double whole_ns;
   double without_pixels_ns;
   double tiny_textures_ns; /* NaN if it samples none */
};

/* Only with spool_options::lists_counters. Text: its name. */
struct SPOOL_LAYOUT spool_counter_group {
   uint32_t provider;
   uint32_t max_active;
   uint32_t is_exclusive; /* it cannot be used with another such group */
};

/* A counter in the preceding group. Texts: its name, its description. */
struct SPOOL_LAYOUT spool_counter {
   uint32_t is_integer;
   uint32_t is_percentage;
};

/* Marks the context as one of a device's queues. If the program never ends a
 * frame, it is profiled as a compute program, and SPOOL_COMMAND and SPOOL_BUILD
 * records supply the extra fields for that. Text: the queue's name.
 */
struct SPOOL_LAYOUT spool_queue {
   uint64_t device_key; /* it tells two devices of one name apart */
   uint64_t memory_B;
   uint32_t local_memory_B;
   uint32_t max_work_group;
   uint32_t family;
   uint32_t index; /* within the family */
};

enum spool_command_kind {
   SPOOL_COMPUTES,
   SPOOL_COPIES,
   SPOOL_FILLS,
   SPOOL_DRAWS,
};

enum spool_direction {
   SPOOL_ON_DEVICE,
   SPOOL_TO_DEVICE,
   SPOOL_FROM_DEVICE,
};

/* Precedes each draw-level row of a queue, until the program ends its first
 * frame. Unknown numbers are 0.
 */
struct SPOOL_LAYOUT spool_command {
   double gpu_ns; /* NaN if it is not known; the row may not have that metric */
   uint64_t size_B;
   uint64_t wait_start_ns; /* of the program's wait for the command */
   uint64_t wait_ns;
   uint64_t released_ns; /* when the host let it start, within that wait */
   uint32_t wait_thread_id;
   uint32_t kind;      /* enum spool_command_kind */
   uint32_t direction; /* enum spool_direction */
   uint32_t groups[3];
   uint32_t local_size[3];
};

/* The creation of a pipeline or other code object. It is written only until the
 * program ends its first frame. Text: the call.
 */
struct SPOOL_LAYOUT spool_build {
   uint64_t program_key;
   uint64_t start_ns;
   uint64_t ns;
   uint32_t program; /* unique within the process */
   uint32_t thread_id;
   uint32_t is_measured; /* it lies in the part of the run that was asked for */
};

/* Replaces SPOOL_SOURCE for a binary shader, which is stored in a separate file
 * (see SPOOL_CODE_PREFIX). code_key is the hash of the file's bytes. Text: the
 * shader's stage.
 */
struct SPOOL_LAYOUT spool_code {
   uint64_t program_key;
   uint64_t code_key;
   uint32_t index; /* among the program's shaders */
};

/* The part of a frame's GPU time that was an upload, a readback or a compile.
 * Texts: the call of the longest such command, and its program's label.
 */
struct SPOOL_LAYOUT spool_device_work {
   uint64_t ns;
   uint64_t size_B;
   uint64_t longest_ns;
   uint64_t longest_B;
   uint64_t program_key;
   uint32_t program;
   uint32_t activity;
   uint32_t count; /* of commands */
};
