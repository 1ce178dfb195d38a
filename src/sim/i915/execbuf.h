/* SPDX-License-Identifier: MIT */

/* The EXECBUFFER2 ioctl, which submits a batch. It gives the buffers their GPU
 * addresses, applies relocations, on Gen7 checks the batch for privileged
 * commands, and queues it.
 */

#pragma once

#include "i915/files.h"

int execbuf(struct file *file, void *data);
