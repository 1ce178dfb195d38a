/* SPDX-License-Identifier: MIT */

/* One GPU as this process has it, shared by all its screens and contexts. */

#ifndef OA_GPU_H
#define OA_GPU_H

#include "util/list.h"

#include "metrics/oa_catalog.h"
#include "oa_stream_owner.h"

struct oa_gpu {
   /* These never change. */
   struct oa_kernel kernel;
   struct oa_device device;
   struct oa_catalog *catalog;
   enum oa_status hidden; /* why the catalog lacks the GPU's sets, if it does */
   struct oa_stream_owner *stream_owner;

   /* The rest is private. */
   uint32_t explained; /* atomic: the statuses that the log has had */
   struct list_head link;
   unsigned references;
};

/* NULL if out of memory or descriptors. The GPU must have an oa_platform. */
struct oa_gpu *oa_gpu_get(int drm_fd, const struct intel_device_info *info);
void oa_gpu_put(struct oa_gpu *gpu);

/* Logs the cause and its cure, the first time. */
void oa_gpu_explain(struct oa_gpu *gpu, enum oa_status status);

#endif
