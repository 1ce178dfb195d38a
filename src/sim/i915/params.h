/* SPDX-License-Identifier: MIT */

/* The ioctls that describe the device and the kernel driver to a program. */

#pragma once

#include "i915/files.h"

int params_version(struct file *file, void *data);
int params_get_cap(struct file *file, void *data);
int params_get(struct file *file, void *data);
int params_query(struct file *file, void *data);
int params_aperture(struct file *file, void *data);
int params_read_register(struct file *file, void *data);
