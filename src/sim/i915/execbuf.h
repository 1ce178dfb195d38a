/* SPDX-License-Identifier: MIT */

/* The EXECBUFFER2 ioctl, which submits a batch. It gives the buffers their GPU
 * addresses, applies relocations, runs Gen7's command parser, and queues the
 * batch.
 */

#pragma once

#include "i915/files.h"

int execbuf(struct file *file, void *data);
