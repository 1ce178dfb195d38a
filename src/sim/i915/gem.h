/* SPDX-License-Identifier: MIT */

/* The ioctls that create, map, wait for and share GPU buffers (GEM buffer
 * objects).
 */

#pragma once

#include "i915/files.h"

int gem_create(struct file *file, void *data);
int gem_create_ext(struct file *file, void *data);
int gem_userptr(struct file *file, void *data);
int gem_close(struct file *file, void *data);
int gem_mmap(struct file *file, void *data);
int gem_mmap_offset(struct file *file, void *data);
int gem_map_file(struct file *file, uint64_t offset, size_t size_B,
                 int protection, int flags, void **address);
int gem_pread(struct file *file, void *data);
int gem_pwrite(struct file *file, void *data);
int gem_set_domain(struct file *file, void *data);
int gem_sw_finish(struct file *file, void *data);
int gem_busy(struct file *file, void *data);
int gem_wait(struct file *file, void *data);
int gem_set_tiling(struct file *file, void *data);
int gem_get_tiling(struct file *file, void *data);
int gem_set_caching(struct file *file, void *data);
int gem_get_caching(struct file *file, void *data);
int gem_madvise(struct file *file, void *data);
int gem_export(struct file *file, void *data);
int gem_import(struct file *file, void *data);
