/* SPDX-License-Identifier: MIT */

/* What the library's files share. Everything here is hidden from its users. */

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
   uint32_t serial; /* never reused, and never 0 */

   struct oa_device core;
   struct oa_kernel kernel;
   struct oa_gpu *gpu; /* NULL without a GPU, and on Gen4 and Gen5 */

   /* Only those that this topology has, each beside its index in the core. */
   struct crocus_perf_counter *counters;
   uint16_t *core_counters;
   struct crocus_perf_set *sets;
   uint16_t *core_sets;
   const struct crocus_perf_counter **set_members;
};

/* status.c */

/* Sets the thread's last error. */
void lib_set_error(const char *format, ...) PRINTFLIKE(1, 2);

#define lib_fail(status, ...) (lib_set_error(__VA_ARGS__), (status))

/* The same with the status's usual explanation, unless it is OK. */
enum crocus_perf_status lib_explain(enum crocus_perf_status status);

static inline enum crocus_perf_status
lib_core_status(enum oa_status status)
{
   return lib_explain((enum crocus_perf_status)status);
}

/* Copies a caller's structure, which may come from a later header as long as it
 * leaves alone the members that we lack. Once a structure grows, its earlier
 * sizes must be accepted too.
 */
enum crocus_perf_status lib_copy_struct(void *ours, size_t our_B,
                                        const void *theirs, const char *name);

/* device.c */

/* A device without a GPU, whose core is ready to be adjusted before
 * lib_device_finish().
 */
enum crocus_perf_status lib_device_describe(uint32_t pci_id, uint64_t max_hz,
                                            struct crocus_perf_device **device);

/* Fills in the rest from the core. On failure it closes the device. */
enum crocus_perf_status lib_device_finish(struct crocus_perf_device **device);

enum crocus_perf_status lib_need_gpu(const struct crocus_perf_device *device);
enum crocus_perf_status
lib_need_oa_unit(const struct crocus_perf_device *device);

/* acquire.c */

enum crocus_perf_status
lib_create_reader(const struct crocus_perf_device *device,
                  struct oa_reader **reader);

/* oa_reader_acquire(), with a refusal explained. */
enum crocus_perf_status lib_acquire(const struct crocus_perf_device *device,
                                    struct oa_reader *reader,
                                    const struct oa_stream_request *request,
                                    struct oa_perf_params *params);

/* catalog.c */

bool lib_catalog_create(struct crocus_perf_device *device);

/* The core's index of a set, or OA_NO_SET for NULL. */
enum crocus_perf_status lib_core_set(const struct crocus_perf_device *device,
                                     const struct crocus_perf_set *set,
                                     int *core_set);

/* The reverse. */
const struct crocus_perf_set *
lib_public_set(const struct crocus_perf_device *device, int core_set);

/* Counters of the device, both ways. */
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

/* The two unions have the same members. */
static inline union oa_value *
lib_core_values(union crocus_perf_value *values)
{
   return (union oa_value *)values;
}

/* Far more than any platform has, so only a wrong count is refused. */
#define LIB_MAX_CHOICE 65536

#endif
