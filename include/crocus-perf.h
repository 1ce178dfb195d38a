/* SPDX-License-Identifier: MIT */

/*
 * libcrocus-perf: the performance counters of Intel Gen4 to Gen12 GPUs, without
 * GL. Build with `pkg-config --cflags --libs crocus-perf`.
 *
 *    Devices and counters   what the GPU is, and what it can count
 *    Queries                commands that measure a part of your own batch
 *    Samplers               the whole GPU, whoever uses it
 *    Recordings             the same, in IGT's i915-perf file format
 *
 * A value is exact, or comes with a status that says why not. Every wait has a
 * deadline, but for the kernel's own when a stream opens. The library starts no
 * thread.
 *
 * Devices and queries may be used by any threads at once; a sampler, recorder
 * or recording by one at a time. Destroy them all before their device.
 *
 * Later versions may append members to any structure that is not an array's
 * element. So a structure that the library hands out must not be copied or
 * indexed, and one that you fill in starts with struct_B = its sizeof, and has
 * 0 in each member that you do not use. They may also add enumerators.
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
   /* These are also the values of the GL counter "Result Status". */
   CROCUS_PERF_OK = 0,
   CROCUS_PERF_BUSY = 1,    /* this process measures with another set */
   CROCUS_PERF_HELD = 2,    /* another process holds the GPU's one stream */
   CROCUS_PERF_DENIED = 3,  /* no permission */
   CROCUS_PERF_REFUSED = 4, /* by the kernel */
   CROCUS_PERF_REPORTS_LOST = 5,
   CROCUS_PERF_COMPUTE_UNCOUNTED = 6, /* from GL only */
   CROCUS_PERF_GPU_RESET = 7,
   CROCUS_PERF_NO_MEMORY = 8,
   CROCUS_PERF_TOO_LONG = 9,
   CROCUS_PERF_PREEMPTED = 10, /* another context's share is in some counters */
   CROCUS_PERF_NO_DESCRIPTORS = 11, /* the process can open no more files */
   CROCUS_PERF_UNREADABLE = 12,     /* Gen12 hid its B and C from the batch */
   CROCUS_PERF_SUSPENDED = 13,      /* a suspend, or crocus_perf_pause() */

   /* The library's own. */
   CROCUS_PERF_NOT_READY = 100, /* ask again */
   CROCUS_PERF_END = 101,       /* there is no more */
   CROCUS_PERF_NO_DEVICE = 102,
   CROCUS_PERF_INVALID = 103, /* a mistake in the call */
   CROCUS_PERF_TOO_SMALL = 104,
   CROCUS_PERF_UNSUPPORTED = 105,
   CROCUS_PERF_OTHER_PASS = 106, /* no one set supplies all the counters */
   CROCUS_PERF_BAD_FILE = 107,
};

/* A word or two, such as "exact" or "reports lost". Never NULL. */
const char *crocus_perf_status_name(enum crocus_perf_status status);

/* The usual cause, and its cure. Never NULL. */
const char *crocus_perf_status_explanation(enum crocus_perf_status status);

/* One line on why this thread's latest failed call failed, which names the
 * counter, register, set or file offset at fault. NOT_READY and END are not
 * failures.
 */
const char *crocus_perf_last_error(void);

/* ------------------------------------------------------------------------- */
/* Devices                                                                   */

struct crocus_perf_device;

struct crocus_perf_device_info {
   const char *name;     /* "Intel(R) HD Graphics 4600 (HSW GT2)" */
   const char *platform; /* "hsw", "skl", "tgl", ... */
   const char *node;     /* "/dev/dri/renderD128"; "" without a GPU */
   int drm_fd;           /* the library's; -1 without a GPU */
   uint32_t pci_id;
   uint32_t revision;
   uint32_t generation_x10; /* 75 for Gen7.5 */

   uint32_t slice_count;
   uint32_t subslice_count; /* in all slices */
   uint32_t eu_count;       /* likewise */
   uint32_t threads_per_eu;
   uint32_t slice_mask;
   uint32_t subslice_mask; /* three bits for each slice; from Gen11, eight */

   /* Each is 0 if unknown. */
   uint64_t timestamp_hz;
   uint64_t min_gpu_hz;
   uint64_t max_gpu_hz;

   /* No OA counter wraps twice in this time. A longer measurement needs the
    * stream's periodic reports. 0 without an OA unit.
    */
   uint64_t safe_span_ns;

   size_t counter_count; /* 0 on Gen4 and Gen5 */
   size_t set_count;     /* 0 before Haswell */
   bool simulated;       /* its figures come from a model: say so */
};

/* Opens a DRM node, or with NULL the machine's integrated Gen4 to Gen12 GPU.
 * Fails with NO_DEVICE, also under the xe kernel driver, or with DENIED if the
 * node's permissions are in the way.
 */
enum crocus_perf_status crocus_perf_open(const char *node,
                                         struct crocus_perf_device **device);

/* The same for a node that you have open. The library duplicates the
 * descriptor, and so knows your context ids.
 */
enum crocus_perf_status crocus_perf_open_fd(int drm_fd,
                                            struct crocus_perf_device **device);

/* The counters and sets of a platform's largest GPU, on any machine. Such a
 * device measures nothing. The platforms are i965, g4x, ilk, snb, ivb, byt,
 * hsw, bdw, chv, skl, kbl, cfl, bxt, glk, icl, ehl, tgl, rkl, adl and rpl. The
 * name of one of Intel's XML files, such as sklgt2, picks a smaller GPU.
 */
enum crocus_perf_status
crocus_perf_open_catalog(const char *platform,
                         struct crocus_perf_device **device);

/* Accepts NULL, as do all functions that destroy. */
void crocus_perf_close(struct crocus_perf_device *device);

const struct crocus_perf_device_info *
crocus_perf_device_info(const struct crocus_perf_device *device);

/* The GPU's clock at this moment, from sysfs; 0 if unknown or asleep. */
uint64_t crocus_perf_current_gpu_hz(const struct crocus_perf_device *device);

/* The GPU's timestamp at this moment. It has 36 bits, at timestamp_hz. */
enum crocus_perf_status
crocus_perf_read_timestamp(const struct crocus_perf_device *device,
                           uint64_t *ticks);

/* Whether this process may upload sets and watch the whole GPU. Without that
 * right only Haswell and Gen12 have OA counters: in queries, with sets already
 * uploaded, and on Gen12 none that needs B or C.
 */
enum crocus_perf_status
crocus_perf_check_privilege(const struct crocus_perf_device *device);

/*
 * An open stream hangs a suspend of the machine. So while it is open the
 * library runs a thread, which closes it when systemd-logind announces a
 * suspend, and opens it again afterwards. That thread cannot run in a stopped
 * process: if you handle SIGTSTP, call pause before you stop, and resume when
 * you go on. Neither may be called in a signal handler.
 *
 * Pausing waits up to 4 s for the batches that enabled queries have queued.
 * From then on, enabling a query or writing a begin fails with SUSPENDED, and
 * samples and recordings have a gap. Submit no bracket until you have resumed.
 */
void crocus_perf_pause(struct crocus_perf_device *device);
void crocus_perf_resume(struct crocus_perf_device *device);

/* ------------------------------------------------------------------------- */
/* Counters and sets. All of them last as long as their device, and are      */
/* listed whatever the process's permissions.                                */

enum crocus_perf_type {
   CROCUS_PERF_UINT64,
   CROCUS_PERF_DOUBLE,
};

union crocus_perf_value {
   uint64_t u64;
   double f64;
};

enum crocus_perf_kind {
   CROCUS_PERF_KIND_HARDWARE,  /* listed by a metric set */
   CROCUS_PERF_KIND_STATISTIC, /* a pipeline statistic */
   CROCUS_PERF_KIND_STATUS,    /* about the measurement itself */
   CROCUS_PERF_KIND_RAW,       /* a slot of the OA report, unscaled */
   CROCUS_PERF_KIND_PORTABLE,  /* has one name on every GPU */
   CROCUS_PERF_KIND_EXTRA,     /* derived, from the builder's own XML */
};

struct crocus_perf_counter {
   size_t index;       /* for crocus_perf_get_counter() */
   const char *symbol; /* "EuActive" */
   const char *name;   /* "EU Active", as the GL extensions have it */
   const char *description;
   const char *unit; /* "percent", "ns", "bytes", "events", ... */
   enum crocus_perf_type type;
   enum crocus_perf_kind kind;
   bool additive;    /* two measurements sum; else it is a ratio or a mean */
   bool needs_set;   /* and with it the OA unit and a permission */
   bool needs_batch; /* it reads a register: queries have it, samplers not */
   bool has_maximum;
   union crocus_perf_value maximum;
};

/* A configuration of the OA unit. The GPU runs one at a time. */
struct crocus_perf_set {
   size_t index;       /* for crocus_perf_get_set() */
   const char *symbol; /* "RenderBasic" */
   const char *name;
   const char *guid; /* the kernel's name for it */
   /* Those that it lists. It may supply more. */
   const struct crocus_perf_counter *const *counters;
   size_t counter_count;
};

/* NULL past the last. Each counter comes once, however many sets list it. */
const struct crocus_perf_counter *
crocus_perf_get_counter(const struct crocus_perf_device *device, size_t index);
const struct crocus_perf_set *
crocus_perf_get_set(const struct crocus_perf_device *device, size_t index);

/* By symbol or name, in any letter case. NULL if there is none, and then
 * crocus_perf_last_error() says so and suggests the nearest.
 */
const struct crocus_perf_counter *
crocus_perf_find_counter(const struct crocus_perf_device *device,
                         const char *name);
const struct crocus_perf_set *
crocus_perf_find_set(const struct crocus_perf_device *device, const char *name);

/* The counters that a mistyped name may have meant, likeliest first. Returns
 * how many it stored.
 */
size_t crocus_perf_nearest_counters(const struct crocus_perf_device *device,
                                    const char *name,
                                    const struct crocus_perf_counter **nearest,
                                    size_t capacity);

/* How the counter is computed while the set runs, in the reverse Polish
 * notation of Intel's XML; NULL if that set cannot supply it. The set may be
 * NULL, for none.
 */
const char *crocus_perf_equation(const struct crocus_perf_device *device,
                                 const struct crocus_perf_set *set,
                                 const struct crocus_perf_counter *counter);

/* Spreads counters over the fewest passes, each of which one set supplies.
 * Stores each counter's pass, counted from 0, in passes[count]. Counters that
 * need no set are in pass 0, and could join any other too.
 */
enum crocus_perf_status
crocus_perf_plan_passes(const struct crocus_perf_device *device,
                        const struct crocus_perf_counter *const *counters,
                        size_t count, size_t *passes, size_t *pass_count);

/* The id under which the kernel holds the set now, or 0. */
uint64_t crocus_perf_set_kernel_id(const struct crocus_perf_device *device,
                                   const struct crocus_perf_set *set);

/* Gives the set to the kernel, which keeps it until the next boot, for all
 * users. Measuring does this by itself where it may.
 */
enum crocus_perf_status
crocus_perf_upload_set(struct crocus_perf_device *device,
                       const struct crocus_perf_set *set);

/* ------------------------------------------------------------------------- */
/* Queries                                                                   */

/*
 * A query says what to measure. A bracket is one use of it: begin commands,
 * your work and end commands on the render engine, and a piece of your GPU
 * memory that they fill. One query serves any number of brackets at once.
 *
 *    create, enable
 *       write_begin, your commands, write_end, submit, read
 *    disable, destroy
 *
 * Up to Gen8, a bracket within one batch holds your work alone. Across batches
 * of one context, its OA counters also hold whatever ran in between. From Gen9
 * other contexts can run inside a batch too. Their share is taken out of the
 * time and the counters, and where that cannot be done the status is PREEMPTED.
 */
struct crocus_perf_query;

/* What a bracket can hold beside its counters. */
enum crocus_perf_extra {
   CROCUS_PERF_EXTRA_TIMESTAMP = 1 << 0, /* ns; always there */
   CROCUS_PERF_EXTRA_FREQUENCY = 1 << 1, /* Hz; Broadwell, Gen9 and Gen11 */
   CROCUS_PERF_EXTRA_NOOPID = 1 << 2,    /* from Gen8 */
   CROCUS_PERF_EXTRA_PERFCNT1 = 1 << 3,  /* Gen8, Gen9; from 0 at the begin */
   CROCUS_PERF_EXTRA_PERFCNT2 = 1 << 4,
   CROCUS_PERF_EXTRA_OA_HEAD = 1 << 5, /* of the kernel's OA buffer; Gen8 */
   CROCUS_PERF_EXTRA_OA_TAIL = 1 << 6,
};

#define CROCUS_PERF_MAX_REGISTERS 64

struct crocus_perf_query_options {
   size_t struct_B;

   /* With none, those that the set lists. */
   const struct crocus_perf_counter *const *counters;
   size_t counter_count;

   /* With NULL, any that supplies the counters; the running one if it does. */
   const struct crocus_perf_set *set;

   /* Of enum crocus_perf_extra. */
   uint32_t extras;

   /* Makes crocus_perf_query_read_mdapi() possible. With no set and no
    * counters, measures the set that Metrics Discovery has uploaded.
    */
   bool mdapi;

   /* Addresses of 32-bit registers to store at both ends. One that a batch may
    * not read on this GPU is refused.
    */
   const uint32_t *registers;
   size_t register_count;
};

struct crocus_perf_query_info {
   /* In the order of the values. */
   const struct crocus_perf_counter *const *counters;
   size_t counter_count;

   /* Exact, and the same for every bracket. */
   size_t begin_commands_B;
   size_t end_commands_B;
   size_t begin_relocation_count;
   size_t end_relocation_count;
   size_t memory_B;
   size_t memory_alignment_B; /* of its GPU address; memory_B is a multiple */
   size_t mdapi_report_B;     /* 0 unless asked for */
};

/* Touches neither the kernel nor the GPU. Fails with OTHER_PASS, or with
 * UNSUPPORTED for an extra or register that this GPU does not allow.
 */
enum crocus_perf_status
crocus_perf_query_create(struct crocus_perf_device *device,
                         const struct crocus_perf_query_options *options,
                         struct crocus_perf_query **query);

/* Undoes the enables that are left. */
void crocus_perf_query_destroy(struct crocus_perf_query *query);

const struct crocus_perf_query_info *
crocus_perf_query_info(const struct crocus_perf_query *query);

/*
 * Enables are counted. The process's first user of the OA unit opens the
 * stream, which waits for the batches that are queued, and its last closes it.
 * Fails with BUSY while the others need another set, or with HELD, DENIED or
 * REFUSED. A query whose counters need no set opens nothing.
 *
 * context_id is the i915 context that will run the brackets; 0 is the
 * descriptor's default one. On Gen12, and on Haswell without privilege, only
 * its first render engine is counted. On Gen9 and Gen11, only there can a
 * bracket be preempted more than once and keep its OA counters.
 *
 * On Gen12 the stream can open only while that context is idle, so the library
 * queues an empty batch on it and waits; submit nothing to it meanwhile. On
 * Gen11 the process's first enable runs a batch of a few milliseconds, which
 * measures the rate of a context's clock.
 *
 * Stay enabled until the GPU has passed every bracket that you submitted: a
 * report command that finds the OA unit off may hang the GPU.
 */
enum crocus_perf_status
crocus_perf_query_enable(struct crocus_perf_query *query, uint32_t context_id);
enum crocus_perf_status
crocus_perf_query_disable(struct crocus_perf_query *query);

/* The address at this place in the commands points into the bracket's memory.
 * It has 32 bits before Gen8, and then 64. Relocate it with
 * I915_GEM_DOMAIN_INSTRUCTION as the read and the write domain.
 */
struct crocus_perf_relocation {
   uint32_t command_offset_B;
   uint32_t memory_offset_B;
};

struct crocus_perf_target {
   size_t struct_B;

   void *commands; /* aligned to 4 bytes */
   size_t commands_B;

   /* The bracket's memory, as the CPU sees it (aligned to 8 bytes) and as the
    * GPU does. With relocations, its presumed address.
    */
   void *memory;
   size_t memory_B;
   uint64_t memory_address;

   /* NULL if the address is fixed. */
   struct crocus_perf_relocation *relocations;
   size_t relocation_capacity;
};

/* Each writes exactly the sizes in crocus_perf_query_info, for an enabled
 * query. write_begin also prepares the memory, which the GPU must be done with.
 * If a GPU reset has stopped the OA unit, it opens the stream again, and can
 * then fail as enable does. On failure nothing has been written.
 */
enum crocus_perf_status
crocus_perf_query_write_begin(struct crocus_perf_query *query,
                              const struct crocus_perf_target *target);
enum crocus_perf_status
crocus_perf_query_write_end(struct crocus_perf_query *query,
                            const struct crocus_perf_target *target);

/* Prepares a bracket's memory again, before its commands are resubmitted. */
enum crocus_perf_status crocus_perf_query_rearm(struct crocus_perf_query *query,
                                                void *memory);

enum crocus_perf_read_flag {
   /* You have seen the batch finish, so the answer is never NOT_READY: a
    * missing end means GPU_RESET, and a bracket that is longer than
    * safe_span_ns or was preempted waits for the stream's reports, half a
    * second at most.
    */
   CROCUS_PERF_READ_FINISHED = 1 << 0,
};

/*
 * Stores one value for each counter, given the bracket's memory or a copy of
 * it. NOT_READY and TOO_SMALL store nothing. A failed measurement stores 0 for
 * the counters that it cost, and the others are exact. REPORTS_LOST and
 * SUSPENDED cost those that need a set; PREEMPTED the same, though not Gen12's
 * A counters, and the time only if the context's own clock is unusable; and
 * UNREADABLE and DENIED those that need Gen12's B or C.
 *
 * A bracket can be read any number of times within 45 minutes of write_begin.
 * One that is longer than safe_span_ns or was preempted may need the stream's
 * reports, which are kept for 20 minutes or 65536 reports, and which cannot
 * help on Gen12. Past a limit the answer is REPORTS_LOST or PREEMPTED.
 */
enum crocus_perf_status crocus_perf_query_read(struct crocus_perf_query *query,
                                               const void *memory,
                                               uint32_t flags,
                                               union crocus_perf_value *values,
                                               size_t value_capacity);

/* The same, as the report that Intel's Metrics Discovery library takes from a
 * driver. *report_B gives the room, and gets the report's size; with report
 * NULL that is all.
 */
enum crocus_perf_status
crocus_perf_query_read_mdapi(struct crocus_perf_query *query,
                             const void *memory, uint32_t flags, void *report,
                             size_t *report_B);

/* One extra, at the two ends. OA_HEAD and OA_TAIL give UNSUPPORTED if the
 * hardware turns out to hide them from a batch.
 */
enum crocus_perf_status
crocus_perf_query_read_extra(struct crocus_perf_query *query,
                             const void *memory, enum crocus_perf_extra extra,
                             uint64_t *begin, uint64_t *end);

/* Likewise registers[index] of the options. */
enum crocus_perf_status
crocus_perf_query_read_register(struct crocus_perf_query *query,
                                const void *memory, size_t index,
                                uint32_t *begin, uint32_t *end);

/* ------------------------------------------------------------------------- */
/* Samplers                                                                  */

/* What the whole GPU did between two of its periodic reports. It is good until
 * the next call on the sampler or recording that gave it.
 */
struct crocus_perf_sample {
   enum crocus_perf_status status;
   uint64_t start_ns;    /* since the first report */
   uint64_t duration_ns; /* that the values cover */
   uint64_t lost_ns;     /* left out for want of reports, as far as is known */

   /* In the order asked for. A counter that is not supported is NULL. */
   const struct crocus_perf_counter *const *counters;
   const union crocus_perf_value *values;
   size_t counter_count;
};

/* A value as a total, per second, and per unit of another. NaN where there is
 * no answer: the counter is unsupported, the sample covers no time, the divisor
 * is 0, or a counter in a quotient is not additive.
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

   /* Symbols or names, the most wanted first. With none, all that the set
    * lists and a sampler supports.
    */
   const char *const *names;
   size_t name_count;

   /* With NULL, one that supplies the first name that any does, and then as
    * many of the next as go with it.
    */
   const struct crocus_perf_set *set;

   /* The longest that you want between the GPU's reports, which is how finely
    * samples are cut; 0 for 10 to 42 ms. Take a sample at least every 65536
    * reports and every 20 minutes. A stream that is open keeps its period.
    */
   uint64_t period_ns;
};

/* Enables the OA unit as a query does, but always needs privilege, and waits
 * for the first report. Names that cannot be had do not make it fail, unless
 * all are such. From Gen9 it fails with BUSY while a query is enabled.
 */
enum crocus_perf_status
crocus_perf_sampler_create(struct crocus_perf_device *device,
                           const struct crocus_perf_sampler_options *options,
                           struct crocus_perf_sampler **sampler);
void crocus_perf_sampler_destroy(struct crocus_perf_sampler *sampler);

/* For names[index]: OK; OTHER_PASS if it needs another set; UNSUPPORTED if this
 * GPU has no such counter, or only in a query.
 */
enum crocus_perf_status
crocus_perf_sampler_supports(const struct crocus_perf_sampler *sampler,
                             size_t index);

const struct crocus_perf_set *
crocus_perf_sampler_set(const struct crocus_perf_sampler *sampler);

/*
 * Samples follow each other without gap or overlap. Both calls return the
 * sample's status. After REPORTS_LOST its values are 0, and sampling goes on.
 */

/* The sample up to the GPU's next report, which it waits for: so it holds all
 * the work that has finished by now.
 */
enum crocus_perf_status
crocus_perf_sampler_now(struct crocus_perf_sampler *sampler,
                        const struct crocus_perf_sample **sample);

/* Samples continuously: each ends at the first report from the next multiple of
 * interval_ns on, however late you ask. NOT_READY, with no sample, if that has
 * not come within timeout_ns.
 */
enum crocus_perf_status
crocus_perf_sampler_next(struct crocus_perf_sampler *sampler,
                         uint64_t interval_ns, uint64_t timeout_ns,
                         const struct crocus_perf_sample **sample);

/* All the samples so far as one. With REPORTS_LOST it leaves some out, and its
 * values are exact for the duration_ns that it covers.
 */
const struct crocus_perf_sample *
crocus_perf_sampler_totals(struct crocus_perf_sampler *sampler);

/* ------------------------------------------------------------------------- */
/* Recordings                                                                */

struct crocus_perf_recorder;

/* Counts for a recording, as far as it has been made or read. */
struct crocus_perf_recording_info {
   const struct crocus_perf_device *device; /* the one that it was made on */
   const struct crocus_perf_set *set;
   uint64_t size_B;
   uint64_t report_count;
   uint64_t loss_count; /* times that the kernel said it lost reports */
   uint64_t period_ns;  /* known to a recorder only */
   bool other_guid;     /* made with another version of the set */
};

/* Takes the GPU's stream for itself, which needs privilege. Reports come at
 * most period_ns apart, and closer if the counters could wrap in that time.
 */
enum crocus_perf_status crocus_perf_recorder_create(
   struct crocus_perf_device *device, const struct crocus_perf_set *set,
   uint64_t period_ns, struct crocus_perf_recorder **recorder);
void crocus_perf_recorder_destroy(struct crocus_perf_recorder *recorder);

/* The next bytes of the file, in whole records, good until the next call.
 * NOT_READY if none came within timeout_ns, or a signal did; END after the
 * last.
 */
enum crocus_perf_status
crocus_perf_recorder_read(struct crocus_perf_recorder *recorder,
                          uint64_t timeout_ns, const void **bytes,
                          size_t *size_B);

/* Ends the recording at the GPU's next report. Go on reading until END. */
void crocus_perf_recorder_stop(struct crocus_perf_recorder *recorder);

const struct crocus_perf_recording_info *
crocus_perf_recorder_info(const struct crocus_perf_recorder *recorder);

/* A file from a recorder or from IGT's i915-perf-recorder. Reading it needs no
 * GPU, and the same memory whatever its length.
 */
struct crocus_perf_recording;

enum crocus_perf_recording_flag {
   /* Maps a regular file, a few megabytes at a time, which is twice as fast. If
    * someone shortens the file meanwhile, the process gets SIGBUS.
    */
   CROCUS_PERF_RECORDING_MAP = 1 << 0,
};

/* Reads the head from a file or pipe, which stays yours to close afterwards.
 * Fails with BAD_FILE, or with UNSUPPORTED for another GPU or an unknown set.
 */
enum crocus_perf_status
crocus_perf_recording_open(int fd, uint32_t flags,
                           struct crocus_perf_recording **recording);
void crocus_perf_recording_close(struct crocus_perf_recording *recording);

const struct crocus_perf_recording_info *
crocus_perf_recording_info(const struct crocus_perf_recording *recording);

/* Chooses other counters, of the recording's device, than those that its set
 * lists. Fails with OTHER_PASS or UNSUPPORTED if the file cannot supply one.
 */
enum crocus_perf_status
crocus_perf_recording_select(struct crocus_perf_recording *recording,
                             const struct crocus_perf_counter *const *counters,
                             size_t count);

/*
 * Reads on to the first report from the next multiple of interval_ns, or with 0
 * to the end. With OK there is a sample; its own status is REPORTS_LOST if it
 * leaves out a gap, and its values are then exact for the rest. After the last
 * comes END, or BAD_FILE if the file is cut short or damaged there.
 */
enum crocus_perf_status
crocus_perf_recording_next(struct crocus_perf_recording *recording,
                           uint64_t interval_ns,
                           const struct crocus_perf_sample **sample);

#ifdef __cplusplus
}
#endif

#endif
