/* SPDX-License-Identifier: MIT */

/*
 * The state that all screens and contexts of a process share for one GPU. It is
 * reference-counted.
 */

#ifndef OA_GPU_H
#define OA_GPU_H

#include "util/list.h"

#include "metrics/oa_catalog.h"
#include "oa_preemption.h"
#include "oa_stream_owner.h"

struct oa_gpu {
   /* The members from here to catalog_status are set once, when the GPU is
    * first used.
    */
   struct oa_kernel kernel;
   struct oa_device device;
   struct oa_catalog *catalog;
   /* "catalog" lists the counters that this process can use. If some of the
    * GPU's counters are missing from that list, catalog_status gives the
    * reason, such as a lack of permission. It is OA_STATUS_EXACT if none is
    * missing.
    */
   enum oa_status catalog_status;

   struct oa_stream_owner *stream_owner;

   struct oa_preemption preemption;

   /* The members below are private to oa_gpu.c. */
   struct list_head link;
   unsigned references;
};

/* Takes a reference to the counter state that the whole process shares for the
 * GPU behind drm_fd, and creates it at the first call. The GPU must be one that
 * we have counters for (oa_platform_of()). Fails if memory or file descriptors
 * run out.
 */
enum oa_status oa_gpu_get(int drm_fd, const struct intel_device_info *info,
                          struct oa_gpu **gpu);
void oa_gpu_put(struct oa_gpu *gpu);

/* Writes the explanation of a failure to Mesa's log. Each status is logged at
 * most once in a process.
 */
void oa_log_status(enum oa_status status);

#endif
