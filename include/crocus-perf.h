/* SPDX-License-Identifier: MIT */

/*
 * libcrocus-perf reads the performance counters of Intel Gen4 to Gen12 GPUs,
 * without GL. Build with `pkg-config --cflags --libs crocus-perf`.
 *
 *    Devices and counters   describe the GPU, and what it can count
 *    Queries                measure a part of a batch that you submit yourself
 *    Samplers               measure the whole GPU, whichever programs use it
 *    Recordings             save the whole GPU's counters in IGT's file format
 *
 * Most counters come from the GPU's OA ("Observation Architecture") unit. It
 * runs one metric set at a time, which selects what it counts, and writes its
 * counters out in blocks called reports. It is on while a process has the
 * kernel's i915 perf stream open, which only one process can. A report has
 * three banks of raw counters, called A, B and C.
 *
 * Every value is exact, or comes with a status that says why not. Every wait
 * has a deadline, except the kernel's own wait while a stream opens. The
 * library runs one thread while a stream is open; see crocus_perf_pause().
 *
 * Several threads may use a device or a query at once. Only one at a time may
 * use a sampler, recorder or recording. Destroy all of these before their
 * device.
 *
 * Later versions may add enumerators, and may append members to any structure
 * that is not an element of an array. So do not copy or index a structure that
 * the library returns. In a structure that you fill in, set struct_B to its
 * sizeof, and set every member that you do not use to 0.
 */

#ifndef CROCUS_PERF_H
#define CROCUS_PERF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ------------------------------------------------------------------------- */
/* Statuses                                                                  */

enum crocus_perf_status {
   /* The statuses below 100 have the same numbers as the values of "Result
    * Status", the counter through which our GL drivers tell a GL program
    * whether a measurement succeeded.
    */
   CROCUS_PERF_OK = 0,

   /* This process is already using the GPU's counter hardware with another
    * configuration (metric set).
    */
   CROCUS_PERF_BUSY = 1,

   /* Another process has the i915 perf stream open. That stream is the kernel's
    * interface to the GPU's counters, and allows one user at a time.
    */
   CROCUS_PERF_HELD = 2,

   CROCUS_PERF_DENIED = 3,  /* no permission */
   CROCUS_PERF_REFUSED = 4, /* the kernel rejected the request */
   CROCUS_PERF_REPORTS_LOST = 5,
   /* The measured work included compute dispatches, which the counter hardware
    * did not count. Only our GL drivers report this status; this library never
    * does.
    */
   CROCUS_PERF_COMPUTE_UNCOUNTED = 6,
   CROCUS_PERF_GPU_RESET = 7,
   CROCUS_PERF_NO_MEMORY = 8,
   CROCUS_PERF_TOO_LONG = 9,

   /* Another GPU context ran in the middle of the measured work, and for some
    * counters the library could not subtract what that context added.
    */
   CROCUS_PERF_PREEMPTED = 10,

   CROCUS_PERF_NO_DESCRIPTORS = 11, /* the process can open no more files */

   /* On Gen12, the registers of two of the hardware's three banks of raw
    * counters (banks B and C) read as zeros. The counters that are computed
    * from those banks have no valid value.
    */
   CROCUS_PERF_UNREADABLE = 12,

   /* A system suspend or crocus_perf_pause() stopped the counters. */
   CROCUS_PERF_SUSPENDED = 13,

   /* The statuses from 100 up are returned only by this library. Our GL
    * drivers, which share the lower ones, never report them.
    */
   CROCUS_PERF_NOT_READY = 100, /* the result has not arrived; ask again */
   CROCUS_PERF_END = 101,       /* there is nothing more to read */
   CROCUS_PERF_NO_DEVICE = 102,
   CROCUS_PERF_INVALID = 103, /* the call breaks a rule of this header */
   CROCUS_PERF_TOO_SMALL = 104,
   CROCUS_PERF_UNSUPPORTED = 105,

   /* No single configuration of the counter hardware (metric set) supplies all
    * the requested counters, so they must be measured in separate runs.
    */
   CROCUS_PERF_OTHER_PASS = 106,

   CROCUS_PERF_BAD_FILE = 107,
};

/* Returns the status's name, which is a word or two, such as "exact" or
 * "reports lost". Never returns NULL.
 */
const char *crocus_perf_status_name(enum crocus_perf_status status);

/* Returns a message that gives the status's usual cause and says what to do.
 * Never returns NULL.
 */
const char *crocus_perf_status_explanation(enum crocus_perf_status status);

/* Returns one line that explains this thread's latest failed call. It names the
 * counter, register, metric set or file offset at fault. The statuses
 * CROCUS_PERF_NOT_READY and CROCUS_PERF_END do not count as failures.
 */
const char *crocus_perf_last_error(void);

/* ------------------------------------------------------------------------- */
/* Devices                                                                   */

struct crocus_perf_device;

struct crocus_perf_device_info {
   const char *name;     /* such as "Intel(R) HD Graphics 4600 (HSW GT2)" */
   const char *platform; /* such as "hsw", "skl" or "tgl" */
   /* The path of the DRM node, such as "/dev/dri/renderD128". It is "" for a
    * device that has no real GPU behind it: one from
    * crocus_perf_open_catalog(), or one that describes the GPU of a recorded
    * file.
    */
   const char *node;
   /* A file descriptor of the DRM node, which you must not close. It is -1 for
    * a device that has no real GPU behind it: one from
    * crocus_perf_open_catalog(), or one that describes the GPU of a recorded
    * file.
    */
   int drm_fd;
   uint32_t pci_id;
   uint32_t revision;
   uint32_t generation_x10; /* 75 for Gen7.5 */

   uint32_t slice_count;
   uint32_t subslice_count; /* the total over all slices */
   uint32_t eu_count;       /* execution units, in total */
   uint32_t threads_per_eu;
   uint32_t slice_mask;
   /* One bit for each subslice (a group of execution units) that the GPU has.
    * Subslice i of slice s is bit 3 * s + i, or bit 8 * s + i on Gen11 and
    * later.
    */
   uint32_t subslice_mask;

   /* Each of these three frequencies is 0 if it is unknown. */
   uint64_t timestamp_hz;
   uint64_t min_gpu_hz;
   uint64_t max_gpu_hz;

   /* The longest time in which no counter of the OA unit (the GPU's counter
    * hardware) can wrap all the way round; 0 if the GPU has no OA unit. To
    * count the wraps in a longer measurement, the library needs the copies of
    * the counters that the kernel's i915 perf stream delivers periodically. If
    * those are missing, the measurement fails with REPORTS_LOST.
    */
   uint64_t safe_span_ns;

   size_t counter_count; /* 0 on Gen4 and Gen5 */
   /* The number of metric sets (configurations of the counter hardware); 0
    * before Haswell.
    */
   size_t set_count;

   /* The GPU is crocus-perf's simulator, whose figures are invented. Tell your
    * users that they are not measurements.
    */
   bool simulated;
};

/* Opens the GPU at a DRM node. If "node" is NULL, it opens the machine's
 * integrated Gen4 to Gen12 GPU. Fails with NO_DEVICE if there is no such GPU or
 * it runs under the xe kernel driver, and with DENIED if you may not open the
 * node.
 */
enum crocus_perf_status crocus_perf_open(const char *node,
                                         struct crocus_perf_device **device);

/* Like crocus_perf_open(), for a DRM node that you have open already. The
 * library duplicates the descriptor, so its functions accept the ids of i915
 * contexts that you created on your own descriptor.
 */
enum crocus_perf_status crocus_perf_open_fd(int drm_fd,
                                            struct crocus_perf_device **device);

/* Opens a device that only lists the counters and metric sets of a platform's
 * largest GPU. It works on any machine, but cannot measure. The platforms are
 * i965, g4x, ilk, snb, ivb, byt, hsw, bdw, chv, skl, kbl, cfl, bxt, glk, icl,
 * ehl, tgl, rkl, adl and rpl. To get a smaller model, pass the name of the XML
 * file in which Intel defines that model's metric sets, such as "sklgt2".
 */
enum crocus_perf_status
crocus_perf_open_catalog(const char *platform,
                         struct crocus_perf_device **device);

/* Closes a device. Like every function here that destroys an object, it accepts
 * NULL.
 */
void crocus_perf_close(struct crocus_perf_device *device);

const struct crocus_perf_device_info *
crocus_perf_device_info(const struct crocus_perf_device *device);

/* Returns the GPU's present frequency, from sysfs; 0 if that is unknown or the
 * GPU is asleep.
 */
uint64_t crocus_perf_current_gpu_hz(const struct crocus_perf_device *device);

/* Reads the GPU's timestamp, which has 36 bits and counts at timestamp_hz. */
enum crocus_perf_status
crocus_perf_read_timestamp(const struct crocus_perf_device *device,
                           uint64_t *ticks);

/* Returns OK if this process has the privilege to read the counters of the
 * whole GPU, and to upload metric sets (configurations of the counter hardware)
 * to the kernel.
 *
 * Without that privilege, the hardware counters are available only on Haswell
 * and Gen12, only through a crocus_perf_query, and only from metric sets that
 * the kernel already has. Gen12 then also lacks every counter that is computed
 * from the hardware's raw counter banks B and C.
 */
enum crocus_perf_status
crocus_perf_check_privilege(const struct crocus_perf_device *device);

/*
 * To read the GPU's counters, the library opens the kernel's i915 perf stream,
 * and a system suspend hangs if that stream is open. So while the stream is
 * open, the library runs a thread that closes it when systemd-logind announces
 * a suspend, and reopens it afterwards. That thread cannot run while the
 * process is stopped. If you handle SIGTSTP, call crocus_perf_pause() before
 * you stop, and crocus_perf_resume() when you continue. Do not call either in a
 * signal handler.
 *
 * Pausing waits up to 4 s for the queued batches of enabled queries. Until you
 * resume, enabling a query or writing its begin commands fails with SUSPENDED,
 * samples and recordings have a gap, and you must not submit a batch that
 * contains a query's commands.
 */
void crocus_perf_pause(struct crocus_perf_device *device);
void crocus_perf_resume(struct crocus_perf_device *device);

/* ------------------------------------------------------------------------- */
/* Counters and metric sets. They are valid as long as their device is, and  */
/* are listed even if the process has no permission to measure them.         */

enum crocus_perf_type {
   CROCUS_PERF_UINT64,
   CROCUS_PERF_DOUBLE,
};

union crocus_perf_value {
   uint64_t u64;
   double f64;
};

enum crocus_perf_kind {
   /* A counter that comes from the GPU's counter hardware, and can be measured
    * only while a metric set (a configuration of that hardware) is loaded.
    */
   CROCUS_PERF_KIND_HARDWARE,
   CROCUS_PERF_KIND_STATISTIC, /* a pipeline statistic */
   /* A fact about the measurement itself, such as whether it succeeded. */
   CROCUS_PERF_KIND_STATUS,
   /* A raw count as the GPU's counter hardware writes it, with no equation or
    * scaling applied.
    */
   CROCUS_PERF_KIND_RAW,
   CROCUS_PERF_KIND_PORTABLE, /* a metric that has the same name on every GPU */

   /* A user-defined counter, from an XML file that was named in the build
    * option extra-metrics.
    */
   CROCUS_PERF_KIND_EXTRA,
};

struct crocus_perf_counter {
   size_t index;       /* for crocus_perf_get_counter() */
   const char *symbol; /* such as "EuActive" */
   /* The name in the GL extensions, such as "EU Active". */
   const char *name;
   const char *description;
   const char *unit; /* "percent", "ns", "bytes", "events", ... */
   enum crocus_perf_type type;
   enum crocus_perf_kind kind;

   /* True if it makes sense to add up the counter's values from two
    * measurements. False for a ratio or a mean.
    */
   bool additive;

   /* True if the counter can be measured only while a metric set, which is a
    * configuration of the GPU's counter hardware, is loaded. It therefore needs
    * that hardware and permission to use it.
    */
   bool needs_set;

   /* True if the counter can be read only by GPU commands in a batch, which
    * copy it from a register. A crocus_perf_query can measure such a counter,
    * but a crocus_perf_sampler, which submits no commands, cannot.
    */
   bool needs_batch;

   bool has_maximum;
   union crocus_perf_value maximum;
};

/* A metric set: a configuration of the GPU's counter hardware (the OA unit)
 * that selects what it counts. The GPU runs one set at a time.
 */
struct crocus_perf_set {
   size_t index;       /* for crocus_perf_get_set() */
   const char *symbol; /* such as "RenderBasic" */
   const char *name;
   const char *guid; /* identifies the set to the kernel */
   /* The counters that the definition of this set names. Others may be
    * computable under this set too; crocus_perf_equation() says which.
    */
   const struct crocus_perf_counter *const *counters;
   size_t counter_count;
};

/* These two functions return NULL for an index past the end. Each counter has
 * one index, however many sets list it.
 */
const struct crocus_perf_counter *
crocus_perf_get_counter(const struct crocus_perf_device *device, size_t index);
const struct crocus_perf_set *
crocus_perf_get_set(const struct crocus_perf_device *device, size_t index);

/* These two functions look up a symbol or a name, ignoring letter case. If
 * there is no match they return NULL, and crocus_perf_last_error() suggests
 * similar names.
 */
const struct crocus_perf_counter *
crocus_perf_find_counter(const struct crocus_perf_device *device,
                         const char *name);
const struct crocus_perf_set *
crocus_perf_find_set(const struct crocus_perf_device *device, const char *name);

/* Stores the counters whose names are closest to a mistyped name, best match
 * first. Returns how many it stored.
 */
size_t crocus_perf_nearest_counters(const struct crocus_perf_device *device,
                                    const char *name,
                                    const struct crocus_perf_counter **nearest,
                                    size_t capacity);

/* Returns the equation that computes the counter under this metric set, in the
 * reverse Polish notation that Intel's XML definitions of metric sets use.
 * Returns NULL if the set does not supply the counter. If the counter's
 * needs_set is false, pass NULL as "set".
 */
const char *crocus_perf_equation(const struct crocus_perf_device *device,
                                 const struct crocus_perf_set *set,
                                 const struct crocus_perf_counter *counter);

/* The GPU runs one metric set at a time, so work may have to be repeated in
 * several passes. This divides counters among the fewest passes, so that one
 * metric set supplies all the counters of each pass. passes[i] gets the pass of
 * counters[i], counted from 0. Counters that need no set are put in pass 0, but
 * can be measured in any pass.
 */
enum crocus_perf_status
crocus_perf_plan_passes(const struct crocus_perf_device *device,
                        const struct crocus_perf_counter *const *counters,
                        size_t count, size_t *passes, size_t *pass_count);

/* Returns the kernel's present id for the metric set, or 0 if the kernel does
 * not have the set.
 */
uint64_t crocus_perf_set_kernel_id(const struct crocus_perf_device *device,
                                   const struct crocus_perf_set *set);

/* Uploads a metric set (a configuration of the counter hardware) to the kernel,
 * which keeps it for all users until the next boot. If the process has
 * permission to upload sets, the library does this automatically when it starts
 * to measure.
 */
enum crocus_perf_status
crocus_perf_upload_set(struct crocus_perf_device *device,
                       const struct crocus_perf_set *set);

/* ------------------------------------------------------------------------- */
/* Queries                                                                   */

/*
 * A query says what to measure. A bracket is one use of a query: its begin
 * commands, your work and its end commands, all on the render engine, and a
 * piece of your GPU memory in which the begin and end commands store the
 * counters. A query can have any number of brackets in flight. The order of
 * calls is:
 *
 *    create, enable
 *       write_begin, your commands, write_end, submit, read
 *    disable, destroy
 *
 * Up to Gen8, a bracket within one batch counts only your work. If it spans
 * several batches of one context, the counters that come from the GPU's counter
 * hardware (the OA unit) also include whatever ran between them. From Gen9,
 * other contexts can also run in the middle of a batch. The library subtracts
 * their time and counts, and returns PREEMPTED where it cannot.
 */
struct crocus_perf_query;

/* Values that a query can store at the begin and the end of each measurement,
 * in addition to its counters.
 */
enum crocus_perf_extra {
   /* The GPU's time in ns, which is always stored. */
   CROCUS_PERF_EXTRA_TIMESTAMP = 1 << 0,

   /* The GPU's frequency in Hz, on Broadwell, Gen9 and Gen11. */
   CROCUS_PERF_EXTRA_FREQUENCY = 1 << 1,

   /* The NOOPID register, which holds the id that an MI_NOOP command last wrote
    * to it. It is available on Gen8 and later.
    */
   CROCUS_PERF_EXTRA_NOOPID = 1 << 2,

   /* PERFCNT1 and PERFCNT2 are counter registers of Gen8 and Gen9. The library
    * returns 0 as their begin value, and their increase during the measurement
    * as their end value.
    */
   CROCUS_PERF_EXTRA_PERFCNT1 = 1 << 3,
   CROCUS_PERF_EXTRA_PERFCNT2 = 1 << 4,

   /* The head (read) and tail (write) pointers of the ring buffer into which
    * the GPU periodically writes its counters for the kernel. They are
    * available only on Gen8.
    */
   CROCUS_PERF_EXTRA_OA_HEAD = 1 << 5,
   CROCUS_PERF_EXTRA_OA_TAIL = 1 << 6,
};

#define CROCUS_PERF_MAX_REGISTERS 64

struct crocus_perf_query_options {
   size_t struct_B;

   /* The counters to measure. If counter_count is 0, the query measures all
    * counters of the metric set "set".
    */
   const struct crocus_perf_counter *const *counters;
   size_t counter_count;

   /* The metric set (configuration of the counter hardware) to use. If it is
    * NULL, the library picks a set that supplies the requested counters, and
    * prefers the one that the GPU is already running.
    */
   const struct crocus_perf_set *set;

   /* The values to store besides the counters, as a mask of enum
    * crocus_perf_extra.
    */
   uint32_t extras;

   /* Makes the query also store what crocus_perf_query_read_mdapi() needs to
    * write a result for Intel's Metrics Discovery library (MDAPI). If you give
    * no set and no counters, the query uses the metric set that Intel's library
    * has uploaded to the kernel.
    */
   bool mdapi;

   /* The addresses of 32-bit registers to store at the begin and the end of
    * each measurement. Creating the query fails if, on this GPU, the commands
    * in a batch are not allowed to read one of these registers.
    */
   const uint32_t *registers;
   size_t register_count;
};

struct crocus_perf_query_info {
   /* The query's counters, in the order in which their values are returned. */
   const struct crocus_perf_counter *const *counters;
   size_t counter_count;

   /* The sizes and counts below are exact, not upper bounds, and are the same
    * for every measurement with this query.
    */
   size_t begin_commands_B;
   size_t end_commands_B;
   size_t begin_relocation_count;
   size_t end_relocation_count;
   size_t memory_B;

   /* Each measurement needs memory_B bytes of GPU memory in which to store the
    * counters. That memory's GPU address must be a multiple of this value.
    * memory_B is a multiple of it too.
    */
   size_t memory_alignment_B;

   /* The size of the report that crocus_perf_query_read_mdapi() writes; 0
    * unless crocus_perf_query_options::mdapi was set.
    */
   size_t mdapi_report_B;
};

/* Creates a query, without using the kernel or the GPU. Fails with OTHER_PASS
 * if no single metric set supplies the counters, and with UNSUPPORTED if this
 * GPU does not allow one of the options' "extras" or "registers".
 */
enum crocus_perf_status
crocus_perf_query_create(struct crocus_perf_device *device,
                         const struct crocus_perf_query_options *options,
                         struct crocus_perf_query **query);

/* Destroys a query, and disables it if it is still enabled. */
void crocus_perf_query_destroy(struct crocus_perf_query *query);

const struct crocus_perf_query_info *
crocus_perf_query_info(const struct crocus_perf_query *query);

/*
 * Enables a query. Calls nest, so each needs a matching disable. The GPU's
 * counter hardware (the OA unit) runs only while the kernel's i915 perf stream
 * is open. The process's first user of the OA unit opens that stream, and the
 * last user closes it. Opening the stream waits for the batches that are
 * already queued. This call fails with BUSY while other users in the process
 * need a different metric set, or with HELD, DENIED or REFUSED. A query whose
 * counters need no set does not open the stream.
 *
 * context_id is the i915 context that will run the query's commands; 0 is the
 * descriptor's default context. On Gen12, and on Haswell without privilege,
 * only that context's first render engine is counted. On Gen9 and Gen11, a
 * measurement that runs on any other context or engine loses its OA counters if
 * it is preempted more than once.
 *
 * On Gen12 the stream can open only while that context is idle, so the library
 * queues an empty batch on it and waits. Submit nothing to it meanwhile. On
 * Gen11 the process's first enable runs a batch of a few milliseconds, which
 * measures the tick rate of the clock that counts a context's running time.
 *
 * Keep the query enabled until the GPU has executed all of its commands that
 * you submitted, because they may hang the GPU if the OA unit is off.
 */
enum crocus_perf_status
crocus_perf_query_enable(struct crocus_perf_query *query, uint32_t context_id);
enum crocus_perf_status
crocus_perf_query_disable(struct crocus_perf_query *query);

/* A place in a query's begin or end commands that the kernel must patch if it
 * moves the memory in which they store the counters. At command_offset_B, the
 * commands contain that memory's GPU address plus memory_offset_B. The address
 * has 32 bits before Gen8, and 64 from then on. Relocate it with
 * I915_GEM_DOMAIN_INSTRUCTION as both the read and the write domain.
 */
struct crocus_perf_relocation {
   uint32_t command_offset_B;
   uint32_t memory_offset_B;
};

struct crocus_perf_target {
   size_t struct_B;

   void *commands; /* aligned to 4 bytes */
   size_t commands_B;

   /* The memory in which the GPU will store the counters: "memory" is its CPU
    * pointer (aligned to 8 bytes), memory_B its size, and memory_address its
    * GPU address. If you use relocations, set memory_address to the address
    * that your relocation entries presume.
    */
   void *memory;
   size_t memory_B;
   uint64_t memory_address;

   /* An array that receives the places in the written commands that contain the
    * GPU address of "memory", so that you can have the kernel relocate them.
    * Leave it NULL if that address is fixed.
    */
   struct crocus_perf_relocation *relocations;
   size_t relocation_capacity;
};

/*
 * These two functions write the commands that begin and end one measurement, in
 * exactly the sizes that crocus_perf_query_info gives. The query must be
 * enabled. On failure nothing is written.
 *
 * write_begin also initializes target->memory, so the GPU must have finished
 * with that memory. If a GPU reset has stopped the counter hardware,
 * write_begin reopens the i915 perf stream, and can then fail in the same ways
 * as crocus_perf_query_enable().
 */
enum crocus_perf_status
crocus_perf_query_write_begin(struct crocus_perf_query *query,
                              const struct crocus_perf_target *target);
enum crocus_perf_status
crocus_perf_query_write_end(struct crocus_perf_query *query,
                            const struct crocus_perf_target *target);

/* Marks the memory in which a query's commands store the counters as not yet
 * written, which discards its result. Call this before you resubmit the same
 * begin and end commands.
 */
enum crocus_perf_status crocus_perf_query_rearm(struct crocus_perf_query *query,
                                                void *memory);

enum crocus_perf_read_flag {
   /* Pass this flag if you know that the batch has finished. The read then
    * never returns NOT_READY: if the GPU did not run the query's end commands,
    * it returns GPU_RESET. If the measurement was preempted or is longer than
    * the device's safe_span_ns, the read then waits up to half a second for the
    * copies of the counters that the kernel's i915 perf stream delivers, which
    * it needs to compute the result.
    */
   CROCUS_PERF_READ_FINISHED = 1 << 0,
};

/*
 * Stores one value for each counter, computed from the memory that the query's
 * begin and end commands filled, or from a copy of it. After NOT_READY or
 * TOO_SMALL nothing is stored. If the measurement failed, the counters that
 * could not be measured are 0 and the others are exact. The status says which
 * are lost (A, B and C are the hardware's three banks of raw counters):
 *
 * - REPORTS_LOST and SUSPENDED lose the counters that need a metric set.
 * - PREEMPTED loses those too, except Gen12's A counters. It loses the time
 *   only if the context's own clock was unusable.
 * - UNREADABLE and DENIED lose the counters that need Gen12's B or C counters.
 *
 * You can read a measurement any number of times within 45 minutes of
 * write_begin. A measurement that was preempted or is longer than the device's
 * safe_span_ns may also need the reports (copies of the counters) that the
 * kernel's i915 perf stream delivers. The library keeps those for 20 minutes or
 * 65536 reports, and cannot use them on Gen12. Beyond these limits the result
 * is REPORTS_LOST or PREEMPTED.
 */
enum crocus_perf_status crocus_perf_query_read(struct crocus_perf_query *query,
                                               const void *memory,
                                               uint32_t flags,
                                               union crocus_perf_value *values,
                                               size_t value_capacity);

/* Like crocus_perf_query_read(), but writes the result in the layout that
 * Intel's Metrics Discovery library expects from a driver. Pass the size of
 * your buffer in *report_B, which receives the size of the report. If "report"
 * is NULL, only that size is returned.
 */
enum crocus_perf_status
crocus_perf_query_read_mdapi(struct crocus_perf_query *query,
                             const void *memory, uint32_t flags, void *report,
                             size_t *report_B);

/* Reads the values that "extra", such as the GPU's timestamp or frequency, had
 * at the begin and the end of a measurement. "memory" is what the query's
 * commands filled. OA_HEAD and OA_TAIL give UNSUPPORTED if it turns out that a
 * batch cannot read them on this GPU.
 */
enum crocus_perf_status
crocus_perf_query_read_extra(struct crocus_perf_query *query,
                             const void *memory, enum crocus_perf_extra extra,
                             uint64_t *begin, uint64_t *end);

/* Reads the values that registers[index] of the query's options had at the
 * begin and the end of a measurement. "memory" is what the query's commands
 * filled.
 */
enum crocus_perf_status
crocus_perf_query_read_register(struct crocus_perf_query *query,
                                const void *memory, size_t index,
                                uint32_t *begin, uint32_t *end);

/* ------------------------------------------------------------------------- */
/* Samplers                                                                  */

/* What the whole GPU did between two reports. A report is a copy of the
 * counters, which the GPU writes periodically. A sample is valid until the next
 * call on the sampler or recording that returned it.
 */
struct crocus_perf_sample {
   enum crocus_perf_status status;
   /* When the sample starts. Time 0 is the first reading of the counters that
    * the sampler or recording has.
    */
   uint64_t start_ns;
   uint64_t duration_ns; /* the time that the values cover */

   /* How much of the sample's time is missing from "values", because the GPU's
    * periodic readings of its counters were lost. The real gap may be longer.
    */
   uint64_t lost_ns;

   /* The counters, in the order in which you asked for them. An entry is NULL
    * if that counter is not supported.
    */
   const struct crocus_perf_counter *const *counters;
   const union crocus_perf_value *values;
   size_t counter_count;
};

/* These three functions return a counter's total, its rate per second, and its
 * ratio to another counter. They return NaN if a counter is not supported or
 * the sample covers no time. A rate or ratio is also NaN if the divisor is 0,
 * or if it involves a counter whose "additive" member is false, such as a
 * percentage.
 */
double crocus_perf_sample_total(const struct crocus_perf_sample *sample,
                                size_t index);
double crocus_perf_sample_per_second(const struct crocus_perf_sample *sample,
                                     size_t index);
double crocus_perf_sample_per(const struct crocus_perf_sample *sample,
                              size_t index, size_t divisor_index);

struct crocus_perf_sampler;

struct crocus_perf_sampler_options {
   size_t struct_B;

   /* The symbols or names of the counters, most important first. If name_count
    * is 0, the sampler measures all counters of "set" that a sampler supports.
    */
   const char *const *names;
   size_t name_count;

   /* The metric set to use. If it is NULL, the library chooses the set: it goes
    * through "names" in order, and keeps each counter if a single set can
    * supply both that counter and all those kept so far.
    */
   const struct crocus_perf_set *set;

   /* The GPU writes a copy of its counters (a report) periodically, and this is
    * the longest period that you accept. Samples begin and end at reports, so
    * the period is their resolution. 0 selects a default of 10 to 42 ms. The
    * value is ignored if the process already has the kernel's i915 perf stream
    * open. Take a sample at least every 65536 reports and every 20 minutes, or
    * reports are lost.
    */
   uint64_t period_ns;
};

/* Creates a sampler, switches the GPU's counter hardware on, and waits until
 * that hardware has delivered its first reading. This needs permission to watch
 * the whole GPU. Counters that cannot be measured are left out
 * (crocus_perf_sampler_supports() says which), and the call fails only if that
 * leaves none. From Gen9 it fails with BUSY while a query is enabled.
 */
enum crocus_perf_status
crocus_perf_sampler_create(struct crocus_perf_device *device,
                           const struct crocus_perf_sampler_options *options,
                           struct crocus_perf_sampler **sampler);
void crocus_perf_sampler_destroy(struct crocus_perf_sampler *sampler);

/* Says whether the sampler measures names[index] of its options. Returns OK if
 * so, OTHER_PASS if that counter needs another metric set, and UNSUPPORTED if
 * this GPU lacks it or only a query can measure it.
 */
enum crocus_perf_status
crocus_perf_sampler_supports(const struct crocus_perf_sampler *sampler,
                             size_t index);

const struct crocus_perf_set *
crocus_perf_sampler_set(const struct crocus_perf_sampler *sampler);

/*
 * The next two functions take samples, which follow each other without gap or
 * overlap. Both return the sample's status. After REPORTS_LOST the sample's
 * values are 0, and you can go on sampling.
 */

/* Waits for the GPU's next periodic report of its counters, and returns a
 * sample that lasts from the end of the previous sample to that report. The
 * sample therefore includes all work that finished before this call.
 */
enum crocus_perf_status
crocus_perf_sampler_now(struct crocus_perf_sampler *sampler,
                        const struct crocus_perf_sample **sample);

/* Returns the next of a regular series of samples. Each ends at the GPU's first
 * periodic report of its counters at or after the next multiple of interval_ns,
 * however late you call this. If that report does not arrive within timeout_ns,
 * it returns NOT_READY and no sample.
 */
enum crocus_perf_status
crocus_perf_sampler_next(struct crocus_perf_sampler *sampler,
                         uint64_t interval_ns, uint64_t timeout_ns,
                         const struct crocus_perf_sample **sample);

/* Returns the sum of all samples taken so far. If the sum's status is
 * REPORTS_LOST, some samples failed and are left out of it. Its values are then
 * exact for the other samples, whose total length is duration_ns.
 */
const struct crocus_perf_sample *
crocus_perf_sampler_totals(struct crocus_perf_sampler *sampler);

/* ------------------------------------------------------------------------- */
/* Recordings                                                                */

struct crocus_perf_recorder;

/* Describes a recording. The counts cover what has been recorded or read so
 * far.
 */
struct crocus_perf_recording_info {
   const struct crocus_perf_device *device; /* the GPU that was recorded */
   const struct crocus_perf_set *set;
   uint64_t size_B;
   uint64_t report_count;

   /* How many times the kernel said that it had lost some of the GPU's periodic
    * reports of the counters.
    */
   uint64_t loss_count;

   uint64_t period_ns; /* the time between reports; 0 when reading a file */

   /* The file was recorded with a different version of the metric set than the
    * library has, so the values computed from it may be wrong.
    */
   bool other_guid;
};

/* Starts a recording. This needs permission to watch the whole GPU, and nothing
 * else can use the GPU's counter hardware meanwhile. The counters are recorded
 * at most period_ns apart, and more often if a counter could wrap in that time.
 */
enum crocus_perf_status crocus_perf_recorder_create(
   struct crocus_perf_device *device, const struct crocus_perf_set *set,
   uint64_t period_ns, struct crocus_perf_recorder **recorder);
void crocus_perf_recorder_destroy(struct crocus_perf_recorder *recorder);

/* Returns the next bytes of the recording, for you to write to its file. They
 * never end in the middle of one of the file's records, and are valid until the
 * next call. Returns NOT_READY if nothing arrived within timeout_ns or a signal
 * interrupted the wait, and END after the last bytes.
 */
enum crocus_perf_status
crocus_perf_recorder_read(struct crocus_perf_recorder *recorder,
                          uint64_t timeout_ns, const void **bytes,
                          size_t *size_B);

/* Ends the recording at the GPU's next periodic report of its counters. Keep
 * calling crocus_perf_recorder_read() until it returns END.
 */
void crocus_perf_recorder_stop(struct crocus_perf_recorder *recorder);

const struct crocus_perf_recording_info *
crocus_perf_recorder_info(const struct crocus_perf_recorder *recorder);

/* A file of the whole GPU's counters, written by a crocus_perf_recorder or by
 * the tool i915-perf-recorder of IGT (the i915 test suite). Reading one needs
 * no GPU, and the memory used does not grow with the file's length.
 */
struct crocus_perf_recording;

enum crocus_perf_recording_flag {
   /* Read a regular file with mmap(), a few megabytes at a time, which is twice
    * as fast as read(). If someone truncates the file meanwhile, the process
    * gets SIGBUS.
    */
   CROCUS_PERF_RECORDING_MAP = 1 << 0,
};

/* Opens a recording and reads its header from "fd", a file or a pipe. You must
 * close "fd" yourself, after closing the recording. Fails with BAD_FILE, or
 * with UNSUPPORTED if the library does not know the GPU or the metric set.
 */
enum crocus_perf_status
crocus_perf_recording_open(int fd, uint32_t flags,
                           struct crocus_perf_recording **recording);
void crocus_perf_recording_close(struct crocus_perf_recording *recording);

const struct crocus_perf_recording_info *
crocus_perf_recording_info(const struct crocus_perf_recording *recording);

/* Chooses the counters that samples will have; by default they are those that
 * the recording's metric set has. The counters must belong to the recording's
 * device. Fails with OTHER_PASS or UNSUPPORTED if one cannot be computed from
 * the file.
 */
enum crocus_perf_status
crocus_perf_recording_select(struct crocus_perf_recording *recording,
                             const struct crocus_perf_counter *const *counters,
                             size_t count);

/*
 * Reads the next sample. It ends at the first recorded report of the counters
 * at or after the next multiple of interval_ns, or at the end of the file if
 * interval_ns is 0.
 *
 * OK means that there is a sample. The sample's own status is REPORTS_LOST if
 * the file has no counts for a part of the sample's time. Its values are then
 * exact for the remaining part. After the last sample the call returns END, or
 * BAD_FILE if the file is truncated or damaged at that point.
 */
enum crocus_perf_status
crocus_perf_recording_next(struct crocus_perf_recording *recording,
                           uint64_t interval_ns,
                           const struct crocus_perf_sample **sample);

#ifdef __cplusplus
}
#endif

#endif
