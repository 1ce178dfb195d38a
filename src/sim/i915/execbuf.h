/* SPDX-License-Identifier: MIT */

/* Submission: binds the buffers, relocates, parses and queues a batch. */

#pragma once

#include "i915/files.h"

int execbuf(struct file *file, void *data);
