/* SPDX-License-Identifier: MIT */

/* The i915 perf stream: the rules of opening it, its ioctls and read(). */

#pragma once

#include "i915/context.h"

/* The device has at most one stream. */
struct stream {
   bool exists;    /* from the start of the open to the end of the close */
   bool enabled;   /* the OA unit can be off all the same, after a reset */
   bool starting;  /* the buffer is being cleared, and reads must wait */
   bool inherited; /* closed here, but a forked child may still have it */
   bool samples, holds_preemption;
   uint64_t opened_monotonic_ns;
   struct context *context;   /* the one that it is filtered for, or NULL */
   struct fence *last_config; /* of the kernel's own timeline */
   uint64_t config_id;
   char uuid[UUID_LENGTH + 1];
};

extern struct stream stream;

/* In real time; 0 if no stream is open. */
uint64_t stream_open_ns(void);
/* Whether a descriptor of the stream that this process closed last is still
 * open in a child. If not, it frees what was left of that stream.
 */
bool stream_is_kept_by_child(void);
/* In a forked child: closes the descriptors that only the simulator knows of.
 */
void stream_forget(void);
int stream_open(struct file *file, void *data);
int stream_ioctl(unsigned long request, unsigned long argument);
ssize_t stream_read(void *bytes, size_t size_B);
