/* SPDX-License-Identifier: MIT */

/*
 * A layer is a library that the crocus-perf command loads into a program to
 * observe its calls to one API. The spool is the temporary folder through which
 * the layers pass their measurements to the command. Its files are
 * memory-mapped, so a measurement is safe as soon as it is written, even if the
 * program crashes.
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

/* Marks each struct that the profiled program shares with the crocus-perf
 * command through a file, so that a 32-bit program lays it out as the 64-bit
 * command does. By default, 32-bit x86 aligns 64-bit members to 4 bytes. The
 * attribute ms_struct aligns them to 8, as x86-64 does. Such a struct must have
 * no pointer, long or size_t.
 */
#ifdef __i386__
#define SPOOL_LAYOUT __attribute__((ms_struct))
#else
#define SPOOL_LAYOUT
#endif

/* The files to which the profiled program writes its measurements, as a series
 * of records, are divided into chunks of this size, and no record crosses a
 * chunk boundary. A record size of 0 marks the end of a chunk's records.
 */
#define SPOOL_CHUNK_B 65536

/* The most metrics (counters, times and other measured values) that one
 * execution of the program can measure.
 */
#define SPOOL_MAX_METRICS 4096

#define SPOOL_MAX_TEXTS 8

/* The size limit of each string in the files that the profiled program shares
 * with crocus-perf, including the string's NUL.
 */
#define SPOOL_MAX_TEXT_B 1024

#define SPOOL_MAX_NAME_B 128

/* A shader's source is split into records of at most this many bytes, so that
 * each fits in SPOOL_CHUNK_B.
 */
#define SPOOL_MAX_PIECE_B 32768

#define SPOOL_MAX_TEXTURES 32
#define SPOOL_MAX_STARTED  64

/* The length of arrays that are indexed by enum layer_api. */
#define SPOOL_MAX_APIS 8

/* A shader that the program supplied as a binary is stored in a file of its
 * own. The name is this prefix, followed by a hash of the binary in
 * hexadecimal.
 */
#define SPOOL_CODE_PREFIX "code-"

/* When an apitrace file is replayed, each API call has its number in that file.
 * This value is stored in place of the number for a call that does not come
 * from such a file.
 */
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

/* The mechanisms, such as hardware counters or timer queries, by which the
 * profiler can measure a metric. Each of the program's contexts picks one
 * mechanism for each requested metric, or SPOOL_PROVIDER_NONE if it cannot
 * measure that metric.
 */
enum spool_provider {
   SPOOL_PROVIDER_NONE,
   SPOOL_PROVIDER_COUNTERS,
   SPOOL_PROVIDER_TIMER,
   SPOOL_PROVIDER_STATISTICS,
   SPOOL_PROVIDER_CALLS,
   SPOOL_PROVIDER_CPU,
   SPOOL_PROVIDER_INTEL_QUERY, /* an extension of a driver that is not ours */
   SPOOL_PROVIDER_AMD_MONITOR, /* an extension of a driver that is not ours */
   SPOOL_PROVIDER_COUNT,
};

/* Says whether the values that were measured for a draw, render pass or frame
 * are exact, or why not. A stored status is either one of these enumerators or
 * a code from "Result Status", the counter in which our Mesa drivers report why
 * a measurement failed.
 */
enum spool_status {
   SPOOL_EXACT = 0,
   SPOOL_PROGRAM_QUERY = 1000,
   SPOOL_UNCOUNTABLE,
   SPOOL_UNMATCHED,

   /* The GPU's clock jumped during the measurement, so the metric gpu_time has
    * no value.
    */
   SPOOL_DISJOINT,

   /* The API refused the call, so it did no work. */
   SPOOL_REJECTED,

   /* A display list began an immediate-mode primitive and did not end it. The
    * measurement failed because no query may start or end inside a primitive.
    */
   SPOOL_OPEN_PRIMITIVE,

   /* The values include counters of a driver without this project's counter
    * code. Such a driver does not report whether they were measured correctly.
    */
   SPOOL_UNVERIFIED,

   /* Some of the frame's measurements of draws or passes were lost. */
   SPOOL_INCOMPLETE,

   /* The driver gave no result. */
   SPOOL_NO_RESULT,

   /* A shader compile interrupted the work. gpu_time is an estimate, because
    * the compile's duration was subtracted from the measured time.
    */
   SPOOL_COMPILED,

   /* The work could not be timed on its own, so it has no gpu_time. Its time is
    * included in the next measurement with the status SPOOL_ENCLOSING.
    */
   SPOOL_ENCLOSED,

   /* This measurement's gpu_time also includes the time of the measurements
    * with the status SPOOL_ENCLOSED that precede it, which could not be timed
    * separately.
    */
   SPOOL_ENCLOSING,

   /* The program ended before the GPU had finished the work. */
   SPOOL_UNFINISHED,
};

/* Ranks an enum spool_status. A measurement can keep only one status, so if
 * several apply, it keeps the one that ranks highest. A status that explains
 * missing values ranks higher than one that only casts doubt on a value.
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

   /* The driver's name for the counter that gives this metric. */
   char counter_name[SPOOL_MAX_NAME_B];

   bool needs_set;

   /* For a counter of a driver without this project's counter code: the API
    * extension (enum spool_provider) that offers the counter. The profiler must
    * read the counter through that extension.
    */
   uint8_t listed_by;
};

struct SPOOL_LAYOUT spool_options {
   enum spool_level level;
   enum spool_frame_end frame_end;
   uint64_t first_frame;
   uint64_t last_frame;

   /* If this is N > 1, only every Nth frame gets a measurement for each render
    * pass or draw. Each of the other frames gets a single measurement for the
    * whole frame.
    */
   uint32_t every;

   bool stop_after_last_frame;
   bool is_replay;

   /* For --explain: repeat the costliest draws with changed state, to see what
    * makes them slow.
    */
   bool explains;

   /* True if the profiled program is the helper with which crocus-perf tests
    * the driver. That helper draws nothing, so no counter query would normally
    * run. The profiler's code in it must therefore run one specially, to learn
    * whether such queries work.
    */
   bool is_trial;

   /* True if the profiler's code in the program must write out a list of all
    * the driver's counters. From that list crocus-perf learns what another
    * vendor's driver can measure.
    */
   bool lists_counters;
};

/* crocus-perf turns measuring (the "capture") on and off. A frame is measured
 * if the capture was on when the frame began.
 */
enum spool_capture {
   SPOOL_CAPTURE_ON,
   SPOOL_CAPTURE_NOT_YET,
   SPOOL_CAPTURE_OVER,
};

/* A program that one of the profiled processes has started. */
struct SPOOL_LAYOUT spool_started {
   char path[256];

   /* The path of the program or script that started this one. */
   char launcher[256];

   /* The reasons, if any, why the started program would be unable to load the
    * profiler's library or to write its measurements, as bits of enum obstacle.
    */
   uint32_t obstacles;

   /* The value that spool_session::process_count, the number of processes that
    * have loaded the profiler's library, had when this program was started. If
    * that count never grows afterwards, this program did not load the library.
    */
   uint32_t process_count;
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

   /* True if the program's call stacks are sampled; see stack_ring.h. */
   bool samples_stacks;

   /* The interval of the CPU-time timers with which each thread samples its own
    * stack, or 0 if the program is to start no such timers.
    */
   uint32_t stack_timer_ns;

   /* How many seccomp filters crocus-perf itself runs under. A profiled process
    * that has more filters does not set up stack sampling, because an unknown
    * filter could kill it for the system calls that sampling makes.
    */
   uint32_t seccomp_filters;

   _Atomic uint32_t capture; /* enum spool_capture */

   /* The number of the last frame that has ended, plus 1. */
   _Atomic uint64_t frames_ended;

   /* Frames are numbered across all contexts, and a context that will swap
    * reserves its frame's number with session_take_frame(). This is the highest
    * number reserved so far, plus 1.
    */
   _Atomic uint64_t frames_taken;

   _Atomic uint32_t context_count;
   _Atomic uint64_t window_count;

   /* How many "streams" have been created. A stream is a file of records for a
    * whole process, which the profiler writes for some APIs instead of one file
    * for each context.
    */
   _Atomic uint32_t stream_count;

   /* How many records the profiled processes have written to all their files of
    * measurements together. If crocus-perf finds fewer, it knows that some were
    * lost.
    */
   _Atomic uint64_t record_count;

   /* How many measured frames have begun but not ended. With the option --stop,
    * which ends the program once measuring is over, the profiler first waits
    * for these frames.
    */
   _Atomic uint32_t open_frames;

   /* How many measurements have begun but are not yet written to a file. */
   _Atomic uint64_t unread_rows;

   /* How many commands that the program has put on a GPU queue have no GPU
    * times yet. With the option --stop, which ends the program once measuring
    * is over, the profiler first waits for those times.
    */
   _Atomic uint64_t pending_commands;

   /* How many measurements were dropped, either because of the failure that the
    * member "error" records, or because too many were waiting for their results
    * from the GPU.
    */
   _Atomic uint64_t lost_rows;

   /* 0, or the errno with which the profiler's code in one of the program's
    * processes has failed, as when the disk is full. Once it is set, no process
    * writes any more records.
    */
   _Atomic int error;

   /* With the option --stop, a process stores its ID here once measuring is
    * over, to ask crocus-perf to kill the program. Until then this is 0.
    */
   _Atomic int32_t asks_to_stop;

   /* How many processes have loaded one of the profiler's libraries (its
    * "layers").
    */
   _Atomic uint32_t process_count;

   struct spool_started_list started;

   /* The programs that were started with an environment or a file system that
    * would prevent them from loading the profiler's library or writing their
    * measurements.
    */
   struct spool_started_list started_without_layer;

   /* The path of the last library that was loaded with RTLD_DEEPBIND, or empty.
    * Such a library's API calls bypass the profiler's preloaded wrappers, which
    * may explain a run that measured nothing.
    */
   char deep_bound[256];

   /* For each enum layer_api, whether the program looked up that API's
    * functions. This helps to explain a run that measured nothing.
    */
   _Atomic bool uses_api[SPOOL_MAX_APIS];

   /* For each API (enum layer_api), whether the API's loader has loaded the
    * profiler's library that intercepts its calls.
    */
   _Atomic bool has_layer[SPOOL_MAX_APIS];

   /* For each API, the name of an environment variable whose value would keep
    * the API's loader from loading the profiler's library, or empty if there is
    * no such variable.
    */
   char wrong_variable[SPOOL_MAX_APIS][32];

   /* Only the crocus-perf command writes the members from here on; the profiled
    * processes do not. If crocus-perf is killed, has_ended stays false.
    */
   bool has_not_started;
   bool has_ended;

   /* True if crocus-perf itself ended the program, as it does with the option
    * --stop. wait_status is then 0.
    */
   bool was_stopped;

   int wait_status;

   /* The message to show if the run turns out to have measured nothing. */
   char why_nothing[SPOOL_MAX_TEXT_B];

   /* If a process used the GPU without loading the profiler's library, and so
    * was not measured, this message says why. Otherwise it is empty.
    */
   char why_process_missed[SPOOL_MAX_TEXT_B];

   uint32_t metric_count;
   struct spool_metric metrics[];
};

/*
 * The types of record in the file to which one context writes its measurements.
 * A SPOOL_ROW record is the measurement of one draw, render pass or frame.
 * Frames are stored in rising order, each as these records (those in brackets
 * are optional):
 *
 *    for each pass or draw:  [SPOOL_EXPERIMENT] [SPOOL_COMMAND] SPOOL_ROW
 *    if it ended the frame:  SPOOL_TIMES SPOOL_CULPRIT...
 *    SPOOL_DEVICE_WORK...
 *    SPOOL_ROW at the level SPOOL_FRAME
 *
 * Records of the other types can be anywhere before the first SPOOL_ROW that
 * refers to them. A shader program's records are in the file of the context
 * that linked it, which need not be the context that draws with it.
 */
enum spool_record_type {
   /* This record describes a context, and is always the first in the file of
    * that context's measurements.
    */
   SPOOL_CONTEXT,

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

   /* This record is optional. If a file has it, it comes second, right after
    * SPOOL_CONTEXT.
    */
   SPOOL_QUEUE,

   SPOOL_COMMAND,
   SPOOL_BUILD,
   SPOOL_CODE,
   SPOOL_DEVICE_WORK,
};

/* How a record is encoded in its file. Each new page of the file costs the
 * profiled program some microseconds, and consecutive measurements have mostly
 * the same bytes. So to save space, a record can be stored as its differences
 * from the previous record.
 */
enum spool_form {
   SPOOL_FORM_PLAIN,

   /* The profiled program may still change the struct at the start of the
    * record after the record has been written, so the record's checksum omits
    * that struct.
    */
   SPOOL_FORM_OPEN,

   /* The record is stored whole, and a SPOOL_FORM_CHANGES record that follows
    * may be stored as its differences from this one.
    */
   SPOOL_FORM_BASE,

   /* The record is stored as its differences from the previous SPOOL_FORM_BASE
    * or SPOOL_FORM_CHANGES record. That record is in the same SPOOL_CHUNK_B
    * bytes of the file, and has the same length when decoded. The body is a
    * uint64_t with one bit set for each 8-byte word that differs, followed by
    * the new values of those words.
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

/* Describes a context. The struct is followed by a uint8_t for each metric,
 * which is the enum spool_provider that measures it, and then by four texts:
 * the renderer, the version, the driver's file, and the driver's name if
 * crocus-perf's own build of Mesa has a driver of that name too. The last two
 * are empty if they are not known.
 */
struct SPOOL_LAYOUT spool_context {
   uint64_t first_frame;
   uint32_t process_id;
   uint32_t api;

   /* Nonzero if the driver renders on the CPU, like llvmpipe. */
   uint32_t is_software;

   uint32_t is_simulated;

   /* Nonzero if the driver has this project's code for hardware counters. */
   uint32_t has_module;
};

/* A row is the measurement of one draw, pass or frame. The struct is followed
 * by a double for each metric (NaN if there is no value), and then by four
 * texts: the call, the shader program's label, the debug group and the
 * framebuffer's label.
 *
 * Each context that does work during a frame writes one row of level
 * SPOOL_FRAME, and the frame's values are the sum of those rows. Such a row has
 * the doubles only if the frame was measured as a whole, and not by draw or
 * pass. Only the context that swapped buffers sets frame_ns. If no row has it,
 * the program ended before the swap.
 *
 * When an apitrace file is replayed, "program" and "framebuffer" are the object
 * names that the file uses, and not the ones that the driver assigned.
 */
struct SPOOL_LAYOUT spool_row {
   uint64_t frame;
   uint64_t start_ns; /* CLOCK_MONOTONIC */

   /* When the GPU started the work, on CLOCK_MONOTONIC, or 0 if the API does
    * not say.
    */
   uint64_t device_start_ns;

   uint64_t cpu_ns;

   /* The frame's duration, including the wait in the swap, or 0 if there was no
    * swap.
    */
   uint64_t frame_ns;

   /* Time spent compiling shaders. cpu_ns includes it, but gpu_time does not.
    */
   uint64_t compile_ns;

   /* A hash of the shader program's sources, or 0 without a shader program. */
   uint64_t program_key;

   /* When an apitrace file is replayed, the number that a call has in that
    * file: the draw, the render pass's first draw, or the frame's swap,
    * depending on "level". Otherwise it is SPOOL_NO_CALL_NUMBER.
    */
   uint64_t call_number;

   uint32_t level;
   uint32_t pass;
   uint32_t draw;
   uint32_t draw_count;
   uint32_t program;
   uint32_t framebuffer;
   uint32_t status;

   /* The ID of the spool_state record that describes a draw's state, or 0. */
   uint32_t state;

   /* How many vertices the draw call's arguments ask for, or 0 if they do not
    * say, as in an indirect draw.
    */
   uint32_t named_vertices;

   uint32_t thread_id;
};

/* A message of the driver's compiler about a shader program. The text follows
 * the struct.
 */
struct SPOOL_LAYOUT spool_shader {
   uint32_t program;

   /* A serial number for the link of the shader program that produced this
    * message, counted from 0 in each context. It separates the messages of a
    * program's earlier link from those of a later one.
    */
   uint32_t link;

   uint64_t program_key;
};

/* What a thread can spend its time on. */
enum spool_activity {
   /* Compiling and linking shaders, even if the driver does that in a draw. */
   SPOOL_IN_COMPILE,

   SPOOL_IN_UPLOAD,

   /* Reading data back, including any wait for the GPU that this needs. */
   SPOOL_IN_READBACK,

   SPOOL_IN_WAIT, /* waiting for a fence, a query or an idle GPU */

   /* The driver's CPU work for draw calls. */
   SPOOL_IN_DRAW,

   /* Time that a draw or flush call spent waiting for the GPU. On a software
    * renderer, this also includes the vertex shading that is done within the
    * call.
    */
   SPOOL_IN_GPU,

   SPOOL_IN_SWAP,     /* presenting, or waiting there for the GPU or vsync */
   SPOOL_IN_ALLOCATE, /* calls that create storage without sending data */

   /* The thread was running the program's own code, outside the API calls that
    * the profiler times.
    */
   SPOOL_IN_PROGRAM,

   /* The thread was blocked in the program's own code, outside the API calls
    * that the profiler times.
    */
   SPOOL_IN_SLEEP,

   SPOOL_IN_STARVED, /* ready to run, while other processes had the cores */
   SPOOL_IN_PROFILER,

   /* The thread was drawing the frames of other windows than the one whose
    * frame is being accounted for.
    */
   SPOOL_IN_OTHER_WINDOWS,

   SPOOL_ACTIVITY_COUNT,
};

/* How the time between two swaps of a window was spent, by the threads on which
 * its context was current. The elements of "ns" add up to the frame's frame_ns,
 * or to its cpu_ns if there was no swap.
 */
struct SPOOL_LAYOUT spool_times {
   uint64_t frame;

   /* The window's number, counted from 1 over all processes, or 0 if there was
    * no swap.
    */
   uint64_t window;

   uint64_t ns[SPOOL_ACTIVITY_COUNT];

   /* The part of ns[SPOOL_IN_SLEEP], the time blocked in the program's own
    * code, in which the whole process neither ran nor read from a disk.
    */
   uint64_t quiet_sleep_ns;

   /* The part of ns[SPOOL_IN_PROGRAM], the time running in the program's own
    * code, that went to major page faults.
    */
   uint64_t fault_running_ns;

   /* The part of ns[SPOOL_IN_SLEEP], the time blocked in the program's own
    * code, that went to major page faults.
    */
   uint64_t fault_blocked_ns;

   uint64_t upload_B;
   uint64_t readback_B;
   uint32_t calls[SPOOL_ACTIVITY_COUNT];
};

/* A frame's longest call of one activity (compile, upload, readback or wait),
 * which the profiler names to the user if that activity made the frame slow.
 * For a compile, "ns" is the sum of all calls for one shader program. Two texts
 * follow the struct: the call's name and the shader program's label.
 */
struct SPOOL_LAYOUT spool_culprit {
   uint64_t frame;
   uint64_t ns;

   /* The bytes that the call transferred, or 0. */
   uint64_t size_B;

   uint64_t program_key;
   uint64_t call_number;
   uint32_t activity;

   /* For a compile: the API's object name (a number) for the shader program. It
    * is 0 if the compiled shader is not linked into a program yet.
    */
   uint32_t program;

   /* For a compile of a shader that is not linked into a program yet: the API's
    * object name (a number) for that shader. Otherwise 0.
    */
   uint32_t shader;
};

/* This record is written each time a shader program is linked. "key" is a hash
 * of the program's sources, so it is the same in every context and run.
 * SPOOL_SOURCE records with the source text follow, unless an earlier link has
 * written them or the shader program was loaded as a binary.
 */
struct SPOOL_LAYOUT spool_program {
   uint64_t key;
   uint32_t program;
};

/* Holds a piece of one shader's source. The struct is followed by that piece,
 * without a NUL, and then by the stage's name, such as "vertex". A piece with
 * an offset_B of 0 starts the next shader.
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

/* The state that a draw used. The struct is followed by a spool_texture for
 * each texture that the draw can sample, and then by two texts: the render
 * target's format, and the blend function (empty if blending is off).
 */
struct SPOOL_LAYOUT spool_state {
   /* The number by which the draws that used this state refer to it, in
    * spool_row::state. It counts from 1 in each context.
    */
   uint32_t id;

   /* The size of the render target, or 0 if the API does not tell. */
   uint32_t width, height;

   uint32_t samples;
   int32_t viewport[4];
   uint32_t tests_depth;
};

/* To find out why a draw is slow, the option --explain repeats it alone into a
 * scratch render target: once whole, and again with parts of its work removed.
 * This record has the GPU time of each variant, or NaN for a variant that was
 * not tried. It belongs to the draw that the next SPOOL_ROW record measures. A
 * text follows the struct, which says why the draw could not be repeated, or is
 * empty.
 */
struct SPOOL_LAYOUT spool_experiment {
   double whole_ns;
   double without_pixels_ns;

   /* The draw's GPU time when its textures are replaced by tiny ones. It is NaN
    * if the draw samples no texture.
    */
   double tiny_textures_ns;
};

/* A group of the driver's counters, written only if
 * spool_options::lists_counters is set. The group's name follows the struct.
 */
struct SPOOL_LAYOUT spool_counter_group {
   uint32_t provider;
   uint32_t max_active;

   /* Nonzero if this group of counters cannot be measured at the same time as
    * another group that has is_exclusive set.
    */
   uint32_t is_exclusive;
};

/* Describes one of the driver's counters, which belongs to the group of the
 * preceding SPOOL_COUNTER_GROUP record. Its name and its description follow the
 * struct.
 */
struct SPOOL_LAYOUT spool_counter {
   uint32_t is_integer;
   uint32_t is_percentage;
};

/* Each file of measurements normally belongs to a context. This record says
 * that the file belongs to a command queue of a device instead, and describes
 * the queue and the device. If the program never ends a frame, it is profiled
 * as a compute program, from this record and those of the types SPOOL_COMMAND
 * and SPOOL_BUILD. The queue's name follows the struct.
 */
struct SPOOL_LAYOUT spool_queue {
   /* Tells apart two devices that have the same name. */
   uint64_t device_key;

   uint64_t memory_B;
   uint32_t local_memory_B;
   uint32_t max_work_group;
   uint32_t family;

   /* The queue's index within "family", its queue family on the device. */
   uint32_t index;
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

/* The details of one command on a device's queue, such as a dispatch or a copy.
 * They are needed only for a compute program, which is one without frames. The
 * record precedes the SPOOL_ROW record that has the command's measured values,
 * and is written only until the program ends its first frame. Unknown integers
 * are 0.
 */
struct SPOOL_LAYOUT spool_command {
   /* The command's GPU time, or NaN if it is not known. It is stored here
    * because the user may not have requested the metric gpu_time.
    */
   double gpu_ns;

   uint64_t size_B;

   /* When a thread of the program began to wait for the command to finish, or 0
    * if no such wait is known.
    */
   uint64_t wait_start_ns;

   uint64_t wait_ns;

   /* One thread may wait for a command that cannot start until another thread
    * submits it or signals a semaphore. This is the time at which the other
    * thread did so, or 0 if the command could start before the wait began.
    */
   uint64_t released_ns;

   uint32_t wait_thread_id;
   uint32_t kind;      /* enum spool_command_kind */
   uint32_t direction; /* enum spool_direction */
   uint32_t groups[3];
   uint32_t local_size[3];
};

/* Records how long the creation of a pipeline or shader took. Only the profile
 * of a program without frames lists these, so the record is written only until
 * the first frame ends. The call's name follows the struct.
 */
struct SPOOL_LAYOUT spool_build {
   uint64_t program_key;
   uint64_t start_ns;
   uint64_t ns;

   /* A number for the pipeline that is unique within the process. */
   uint32_t program;

   uint32_t thread_id;

   /* Nonzero if the call was made in the part of the run that the user asked to
    * measure.
    */
   uint32_t is_measured;
};

/* Says that a shader program contains a shader that was supplied as a binary.
 * The binary is in a separate file, whose name is SPOOL_CODE_PREFIX followed by
 * code_key, the hash of its bytes. The name of the shader's stage follows the
 * struct.
 */
struct SPOOL_LAYOUT spool_code {
   uint64_t program_key;
   uint64_t code_key;

   /* The shader's index within its shader program. */
   uint32_t index;
};

/* The total time and size of the commands of one kind that a frame put on a GPU
 * queue. "activity" (enum spool_activity) gives the kind: uploads, readbacks or
 * compiles. Two texts follow the struct: the name of the longest such command,
 * and the label of that command's shader program.
 */
struct SPOOL_LAYOUT spool_device_work {
   uint64_t ns;
   uint64_t size_B;
   uint64_t longest_ns;
   uint64_t longest_B;
   uint64_t program_key;
   uint32_t program;
   uint32_t activity;

   /* How many commands were added up. */
   uint32_t count;
};
