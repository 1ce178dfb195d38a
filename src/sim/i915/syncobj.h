/* SPDX-License-Identifier: MIT */

/* Sync objects and sync files: how a client holds a fence. */

#pragma once

#include "i915/fence.h"
#include "i915/files.h"

struct syncobj {
   bool has_fence;
   struct fence *fence;
};

/* Returns a descriptor, or an error. */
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
