/* SPDX-License-Identifier: MIT */

/* An open DRM node: hands each ioctl to its handler, and counts them. */

#pragma once

#include "i915/files.h"

struct file *drm_file_create(bool is_render_node);
int ioctl_drm(struct file *file, unsigned long request, void *argument);
void ioctl_print_counts(FILE *out);
