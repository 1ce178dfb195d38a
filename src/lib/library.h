/* SPDX-License-Identifier: MIT */

/*
 * This folder implements libcrocus-perf, whose interface is
 * include/crocus-perf.h. It is a thin layer over the counter core
 * (src/intel/perf) that the GL drivers use, so both compute the same values. It
 * adds what a public library needs: checks of arguments, error messages, and
 * structures that can grow without breaking old programs.
 *
 * This header declares what the library's files share. None of it is exported.
 */

#ifndef LIBRARY_H
#define LIBRARY_H

#pragma GCC visibility push(default)
#include "crocus-perf.h"
#pragma GCC visibility pop

#include "dev/intel_device_info.h"
#include "util/u_math.h"

#include "i915/oa_config.h"
#include "stream/oa_gpu.h"

struct crocus_perf_device {
   struct crocus_perf_device_info info;
   struct intel_device_info mesa;
   char *node;
   /* A number that identifies the device, so that GPU contexts with the same id
    * on different devices can be told apart. It is never reused, and never 0.
    */
   uint32_t serial;

   struct oa_device core;
   struct oa_kernel kernel;
   /* The state that is needed to measure on this GPU. It is NULL if the device
    * only lists counters or describes a recorded GPU, and on Gen4 and Gen5,
    * which have no usable counters.
    */
   struct oa_gpu *gpu;

   /* The counters and metric sets that this GPU has. core_counters[i] is the
    * index of counters[i] in oa_platform::counters, the list for the whole GPU
    * family, and core_sets[i] is that of sets[i] in oa_platform::sets.
    */
   struct crocus_perf_counter *counters;
   uint16_t *core_counters;
   struct crocus_perf_set *sets;
   uint16_t *core_sets;
   const struct crocus_perf_counter **set_members;
};

/* Implemented in status.c. */

/* Sets the message that crocus_perf_last_error() returns on this thread. */
void lib_set_error(const char *format, ...) PRINTFLIKE(1, 2);

#define lib_fail(status, ...) (lib_set_error(__VA_ARGS__), (status))

/* Sets the thread's last error to the standard explanation of "status", unless
 * that is OK. Returns "status".
 */
enum crocus_perf_status lib_explain(enum crocus_perf_status status);

static inline enum crocus_perf_status
lib_core_status(enum oa_status status)
{
   return lib_explain((enum crocus_perf_status)status);
}

/* Copies a structure that the library's user filled in, after checking its
 * first member, struct_B, which gives its size. The user's program may have
 * been built with a later, larger version of the structure, provided that all
 * members unknown to us are 0. If we ever extend a structure, this function
 * must learn to accept its earlier sizes too.
 */
enum crocus_perf_status lib_copy_struct(void *ours, size_t our_B,
                                        const void *theirs, const char *name);

/* Implemented in device.c. */

/* Creates a device for a PCI id, with no real GPU behind it, for listing
 * counters or reading a recording. max_hz is the GPU's frequency limit, or 0 if
 * unknown. The caller may adjust the GPU's properties in (*device)->core, and
 * must then call lib_device_finish().
 */
enum crocus_perf_status lib_device_describe(uint32_t pci_id, uint64_t max_hz,
                                            struct crocus_perf_device **device);

/* Fills in the device's public information and counter lists from the GPU's
 * properties in (*device)->core. On failure it closes the device and sets
 * *device to NULL.
 */
enum crocus_perf_status lib_device_finish(struct crocus_perf_device **device);

enum crocus_perf_status lib_need_gpu(const struct crocus_perf_device *device);
enum crocus_perf_status
lib_need_oa_unit(const struct crocus_perf_device *device);

/* Implemented in acquire.c. */

enum crocus_perf_status
lib_create_reader(const struct crocus_perf_device *device,
                  struct oa_reader **reader);

/* Makes "reader" a user of the process's one i915 perf stream, and opens the
 * stream if it is not open yet. The stream gets a metric set (a configuration
 * of the counter hardware) that suits "request", and its settings are stored in
 * *params. On failure, this sets the message for crocus_perf_last_error() to
 * the reason.
 */
enum crocus_perf_status lib_acquire(const struct crocus_perf_device *device,
                                    struct oa_reader *reader,
                                    const struct oa_stream_request *request,
                                    struct oa_perf_params *params);

/* Implemented in catalog.c. */

bool lib_catalog_create(struct crocus_perf_device *device);

/* Converts a metric set of the public API to the index by which src/intel/perf
 * knows it, or to OA_NO_SET if "set" is NULL. Fails if the set belongs to
 * another device.
 */
enum crocus_perf_status lib_core_set(const struct crocus_perf_device *device,
                                     const struct crocus_perf_set *set,
                                     int *core_set);

/* Converts core_set, the index by which src/intel/perf knows a metric set, to
 * that set in the public API. Returns NULL if the device does not list it.
 */
const struct crocus_perf_set *
lib_public_set(const struct crocus_perf_device *device, int core_set);

/* A list of counters in two forms: as the public API's pointers, and as the
 * indices by which src/intel/perf knows them.
 */
struct lib_choice {
   const struct crocus_perf_counter **counters;
   uint16_t *core_counters;
   unsigned count;
};

enum crocus_perf_status lib_choice_init(
   struct lib_choice *choice, const struct crocus_perf_device *device,
   const struct crocus_perf_counter *const *counters, size_t count);
void lib_choice_finish(struct lib_choice *choice);

static inline struct oa_selection
lib_choice_selection(const struct lib_choice *choice)
{
   return (struct oa_selection){choice->core_counters, choice->count};
}

/* The cast is safe because union crocus_perf_value and union oa_value have the
 * same members.
 */
static inline union oa_value *
lib_core_values(union crocus_perf_value *values)
{
   return (union oa_value *)values;
}

/* The most counters that the library's user may pass in one list. No platform
 * has nearly so many, so this limit only catches a garbage count.
 */
#define LIB_MAX_CHOICE 65536

#endif
