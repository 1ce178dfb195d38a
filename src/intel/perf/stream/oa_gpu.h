/* SPDX-License-Identifier: MIT */

/* One GPU as this process has it, shared by all its screens and contexts. */

#ifndef OA_GPU_H
#define OA_GPU_H

#include "util/list.h"

#include "metrics/oa_catalog.h"
#include "oa_preemption.h"
#include "oa_stream_owner.h"

struct oa_gpu {
   /* These never change. */
   struct oa_kernel kernel;
   struct oa_device device;
   struct oa_catalog *catalog;
   enum oa_status
      catalog_status; /* why the catalog lacks counters, if it does */
   struct oa_stream_owner *stream_owner;

   struct oa_preemption preemption;

   /* The rest is private. */
   struct list_head link;
   unsigned references;
};

/* Fails if out of memory or descriptors. The GPU must have an oa_platform. */
enum oa_status oa_gpu_get(int drm_fd, const struct intel_device_info *info,
                          struct oa_gpu **gpu);
void oa_gpu_put(struct oa_gpu *gpu);

/* Puts the cause and its cure into Mesa's log, once in the process. */
void oa_log_status(enum oa_status status);

#endif
