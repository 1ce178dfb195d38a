/* SPDX-License-Identifier: MIT */

/* The ioctls on an open DRM device node. This file passes each to its handler,
 * and counts the calls for crocus_sim_state().
 */

#pragma once

#include "i915/files.h"

struct file *drm_file_create(bool is_render_node);
int ioctl_drm(struct file *file, unsigned long request, void *argument);
void ioctl_print_counts(FILE *out);
