/* SPDX-License-Identifier: MIT */

/* DRM sync objects and sync files, the two ways in which a program can refer to
 * a fence.
 */

#pragma once

#include "i915/fence.h"
#include "i915/files.h"

struct syncobj {
   bool has_fence;
   struct fence *fence;
};

/* Creates a sync file: a descriptor that becomes readable when the fence
 * signals. Returns it, or a negative errno.
 */
int sync_file_create(struct fence *fence);
void syncobj_set(struct syncobj *syncobj, bool has_fence, struct fence *fence);
void syncobj_free(struct syncobj *syncobj);

int syncobj_create(struct file *file, void *data);
int syncobj_destroy(struct file *file, void *data);
int syncobj_wait(struct file *file, void *data);
int syncobj_timeline_wait(struct file *file, void *data);
int syncobj_reset(struct file *file, void *data);
int syncobj_signal(struct file *file, void *data);
int syncobj_export(struct file *file, void *data);
int syncobj_import(struct file *file, void *data);
