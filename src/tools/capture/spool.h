/* SPDX-License-Identifier: MIT */

/*
 * The spool is the temporary folder through which the layers pass their
 * measurements to the crocus-perf command. Its files are memory-mapped, so a
 * measurement is safe as soon as it is written, even if the program crashes.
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

/* Marks each struct in the files that the layers share with crocus-perf, so
 * that a 32-bit program lays it out as the 64-bit command does. 32-bit x86
 * aligns 64-bit members to 4 bytes, and Microsoft's rules align them to 8. Such
 * a struct must have no pointer, long or size_t.
 */
#ifdef __i386__
#define SPOOL_LAYOUT __attribute__((ms_struct))
#else
#define SPOOL_LAYOUT
#endif

/* The layers' files of records are divided into chunks of this size, and no
 * record crosses a chunk boundary. A record size of 0 marks the end of a
 * chunk's records.
 */
#define SPOOL_CHUNK_B 65536

/* The most metrics that one execution of the program can measure. */
#define SPOOL_MAX_METRICS 4096

#define SPOOL_MAX_TEXTS 8

/* The size limit of a text in a record, including its NUL. */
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

/* The call number of a call that was not replayed from an apitrace file. */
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

/* The mechanisms by which a layer can measure a metric, such as hardware
 * counters or timer queries. Each context picks one for each requested metric,
 * or SPOOL_PROVIDER_NONE if it cannot measure that metric.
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

/* Says whether the values of a row (a measured draw, pass or frame) are exact,
 * or why not. A status is one of these, or a value of our driver's counter
 * "Result Status".
 */
enum spool_status {
   SPOOL_EXACT = 0,
   SPOOL_PROGRAM_QUERY = 1000,
   SPOOL_UNCOUNTABLE,
   SPOOL_UNMATCHED,

   /* The GPU's clock jumped, so there is no gpu_time. */
   SPOOL_DISJOINT,

   /* The API refused the call, so it did no work. */
   SPOOL_REJECTED,

   /* A display list left a primitive open, and no query may start or end inside
    * a primitive.
    */
   SPOOL_OPEN_PRIMITIVE,

   /* The values include counters of a driver that is not ours, which does not
    * report whether they were measured correctly.
    */
   SPOOL_UNVERIFIED,

   /* Some of the frame's draws or passes were lost. */
   SPOOL_INCOMPLETE,

   /* The driver gave no result. */
   SPOOL_NO_RESULT,

   /* A shader compile interrupted the work. gpu_time is an estimate, because
    * the compile's duration was subtracted from the measured time.
    */
   SPOOL_COMPILED,

   /* The work could not be timed on its own, so it has no gpu_time. Its time is
    * included in the next row with the status SPOOL_ENCLOSING.
    */
   SPOOL_ENCLOSED,

   /* The row's gpu_time includes that of the SPOOL_ENCLOSED rows before it. */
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

   /* For a counter of a driver that is not ours, this is the API extension
    * (enum spool_provider) that offers it, and through which the layer must
    * read it.
    */
   uint8_t listed_by;
};

struct SPOOL_LAYOUT spool_options {
   enum spool_level level;
   enum spool_frame_end frame_end;
   uint64_t first_frame;
   uint64_t last_frame;

   /* If this is N > 1, only every Nth frame is measured by pass or draw, and
    * the others are measured as a whole.
    */
   uint32_t every;

   bool stop_after_last_frame;
   bool is_replay;

   /* For --explain: repeat the costliest draws with changed state, to see what
    * makes them slow.
    */
   bool explains;

   /* The program is crocus-perf's own test of the driver, and draws nothing. So
    * the layer must try out a counter query to learn whether it works.
    */
   bool is_trial;

   /* The layer is to write a list of all the driver's counters, from which
    * crocus-perf learns what another vendor's driver can measure.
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

   /* What would keep the layer out of the program, as bits of enum obstacle. */
   uint32_t obstacles;

   /* How many processes had loaded a layer when this program was started. If
    * that number never grows afterwards, this program did not load one.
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

   /* The program's call stacks are to be sampled; see stack_ring.h. */
   bool samples_stacks;

   /* The interval of the CPU-time timers with which each thread samples its own
    * stack, or 0 if the program is to start no such timers.
    */
   uint32_t stack_timer_ns;

   /* How many seccomp filters crocus-perf itself runs under. A process that has
    * more does not set up stack sampling, because an unknown filter could kill
    * it for that.
    */
   uint32_t seccomp_filters;

   _Atomic uint32_t capture; /* enum spool_capture */

   /* The number of the last frame that has ended, plus 1. */
   _Atomic uint64_t frames_ended;

   /* The highest frame number that a context has reserved, plus 1. */
   _Atomic uint64_t frames_taken;

   _Atomic uint32_t context_count;
   _Atomic uint64_t window_count;

   /* How many "streams" have been created. A stream is a file of records for a
    * whole process, which some layers write instead of one for each context.
    */
   _Atomic uint32_t stream_count;

   /* How many records the layers have written to all files together. If
    * crocus-perf finds fewer, it knows that some were lost.
    */
   _Atomic uint64_t record_count;

   /* How many measured frames have begun but not ended. --stop waits for them
    * before it ends the program.
    */
   _Atomic uint32_t open_frames;

   /* How many measurements have begun but are not yet written to a file. */
   _Atomic uint64_t unread_rows;

   /* How many enqueued commands still wait for their GPU times. --stop waits
    * for them before it ends the program.
    */
   _Atomic uint64_t pending_commands;

   /* How many measurements were dropped, because of "error" or because too many
    * were waiting for the GPU.
    */
   _Atomic uint64_t lost_rows;

   /* The errno of a layer's failure, or 0. Once it is set, no layer writes any
    * more records.
    */
   _Atomic int error;

   /* For --stop: the ID of the process that is waiting to be killed, or 0. */
   _Atomic int32_t asks_to_stop;

   /* How many processes have loaded a layer. */
   _Atomic uint32_t process_count;

   struct spool_started_list started;

   /* The programs that were started with an environment or a file system that
    * would keep the layer out.
    */
   struct spool_started_list started_without_layer;

   /* The path of the last library that was loaded with RTLD_DEEPBIND, or empty.
    * Its calls bypass the layer, which may explain a run that measured nothing.
    */
   char deep_bound[256];

   /* For each enum layer_api, whether the program looked up that API's
    * functions. This helps to explain a run that measured nothing.
    */
   _Atomic bool uses_api[SPOOL_MAX_APIS];

   /* For each enum layer_api, whether its loader has loaded our layer. */
   _Atomic bool has_layer[SPOOL_MAX_APIS];

   /* For each API, the name of an environment variable whose value would keep
    * the API's loader from loading our layer, or empty.
    */
   char wrong_variable[SPOOL_MAX_APIS][32];

   /* Only crocus-perf writes the members from here on, and not the layers. If
    * crocus-perf is killed, has_ended stays false.
    */
   bool has_not_started;
   bool has_ended;

   /* crocus-perf ended the program, as for --stop. wait_status is then 0. */
   bool was_stopped;

   int wait_status;

   /* The message to show if the run turns out to have measured nothing. */
   char why_nothing[SPOOL_MAX_TEXT_B];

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
 * The other records stand anywhere before the first SPOOL_ROW that refers to
 * them. A shader program's records are in the file of the context that linked
 * it, which may be another one.
 */
enum spool_record_type {
   /* This record is always the first in a context's file. */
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

   /* If a context's file has this record, it is the second. */
   SPOOL_QUEUE,

   SPOOL_COMMAND,
   SPOOL_BUILD,
   SPOOL_CODE,
   SPOOL_DEVICE_WORK,
};

/* How a record is stored in its file. Most of a measurement's record equals the
 * previous one, and each new page of the file costs the program some
 * microseconds. So a record can be stored as its differences from the previous
 * one.
 */
enum spool_form {
   SPOOL_FORM_PLAIN,

   /* The layer may still update the struct at the start of the record, so the
    * checksum omits that struct.
    */
   SPOOL_FORM_OPEN,

   /* The record is stored whole, and a SPOOL_FORM_CHANGES record may build on
    * it.
    */
   SPOOL_FORM_BASE,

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

/* Describes a context. The struct is followed by a uint8_t for each metric,
 * which is the enum spool_provider that measures it, and then by four texts:
 * the renderer, the version, the driver's file, and the driver's name if our
 * Mesa has that driver too. The last two are empty if they are not known.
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
 * framebuffer's label. Each context that works in a frame writes one row of
 * level SPOOL_FRAME, and the frame is the sum of those rows. Such a row has the
 * doubles only if the frame was measured as a whole. Only the context that
 * swapped sets frame_ns; if none did, the program ended before the swap. In a
 * replay, objects have the names that the trace gives them.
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

   /* In a replay, the trace's number for the draw, for the pass's first draw,
    * or for the frame's swap.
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

   /* How many links of shader programs the context had reported before this
    * one. It tells apart the messages from two links of the same program.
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

   /* Time in a draw or flush that waits for the GPU. On a software renderer,
    * also the shading of vertices within the call.
    */
   SPOOL_IN_GPU,

   SPOOL_IN_SWAP,     /* presenting, or waiting there for the GPU or vsync */
   SPOOL_IN_ALLOCATE, /* calls that create storage without sending data */

   /* The thread ran outside the API calls that the layer times. */
   SPOOL_IN_PROGRAM,

   /* The thread was blocked outside the API calls that the layer times. */
   SPOOL_IN_SLEEP,

   SPOOL_IN_STARVED, /* ready to run, while other processes had the cores */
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

   /* The window's number, counted from 1 over all processes, or 0 if there was
    * no swap.
    */
   uint64_t window;

   uint64_t ns[SPOOL_ACTIVITY_COUNT];

   /* The part of SPOOL_IN_SLEEP in which the whole process neither ran nor read
    * from a disk.
    */
   uint64_t quiet_sleep_ns;

   /* The part of SPOOL_IN_PROGRAM that major page faults took. */
   uint64_t fault_running_ns;

   /* The part of SPOOL_IN_SLEEP that major page faults took. */
   uint64_t fault_blocked_ns;

   uint64_t upload_B;
   uint64_t readback_B;
   uint32_t calls[SPOOL_ACTIVITY_COUNT];
};

/* A frame's longest call of one activity (compile, upload, readback or wait),
 * which the report names if that activity made the frame slow. For a compile,
 * "ns" is the sum of all calls for one shader program. Two texts follow the
 * struct: the call's name and the shader program's label.
 */
struct SPOOL_LAYOUT spool_culprit {
   uint64_t frame;
   uint64_t ns;

   /* The bytes that the call transferred, or 0. */
   uint64_t size_B;

   uint64_t program_key;
   uint64_t call_number;
   uint32_t activity;

   /* The API's name for the shader program, or 0 if the shader is not linked
    * yet.
    */
   uint32_t program;

   /* The API's name for a shader that is not linked yet, or 0. */
   uint32_t shader;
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

/* For --explain, the layer repeats a draw alone into a scratch target, with
 * parts of its work removed. These are the GPU times of those variants, or NaN
 * for one that was not tried. The draw is that of the next SPOOL_ROW record. A
 * text follows the struct, which says why the draw could not be repeated, or is
 * empty.
 */
struct SPOOL_LAYOUT spool_experiment {
   double whole_ns;
   double without_pixels_ns;

   /* This is NaN if the draw samples no texture. */
   double tiny_textures_ns;
};

/* A group of the driver's counters, written only if
 * spool_options::lists_counters is set. The group's name follows the struct.
 */
struct SPOOL_LAYOUT spool_counter_group {
   uint32_t provider;
   uint32_t max_active;

   /* Nonzero if the group cannot be active together with another exclusive
    * group.
    */
   uint32_t is_exclusive;
};

/* A counter of the last SPOOL_COUNTER_GROUP record. Its name and its
 * description follow the struct.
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

   /* The queue's index within its family. */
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
 * record precedes the command's SPOOL_ROW record, and is written only until the
 * program ends its first frame. Unknown integers are 0.
 */
struct SPOOL_LAYOUT spool_command {
   /* The command's GPU time, or NaN if it is not known. It is stored here
    * because the user may not have requested the metric gpu_time.
    */
   double gpu_ns;

   uint64_t size_B;

   /* When the program began to wait for the command. */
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

/* The total of a frame's GPU commands of one activity: uploads, readbacks or
 * compiles. Two texts follow the struct: the name of the longest such command,
 * and its shader program's label.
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
