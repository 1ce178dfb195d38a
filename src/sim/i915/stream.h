/* SPDX-License-Identifier: MIT */

/* The i915 perf stream: the file descriptor through which a program turns on
 * the GPU's performance counters (the OA unit) and reads periodic records of
 * their values. This file implements opening it, its ioctls and read().
 */

#pragma once

#include "i915/context.h"

/* The state of the i915 perf stream, the descriptor through which a program
 * turns on and reads the GPU's counters. The kernel allows only one for each
 * device at a time.
 */
struct stream {
   /* True from when the stream starts to open until it has finished closing.
    * Meanwhile, opening another fails with EBUSY.
    */
   bool exists;

   /* True if the program has enabled its i915 perf stream, to start the GPU's
    * counters. The counter hardware may still be off, if a GPU reset has
    * stopped it.
    */
   bool enabled;

   /* True while the kernel clears the GPU's buffer of counter records, which it
    * does before it starts or restarts the counter hardware. A read() of the
    * stream waits until that is done.
    */
   bool starting;

   /* True if this process has closed the stream, but a forked child may still
    * have a descriptor for it. While one does, opening a new stream fails with
    * EBUSY.
    */
   bool inherited;

   bool samples, holds_preemption;
   uint64_t opened_monotonic_ns;

   /* The context that the stream was opened for, or NULL if it is for the whole
    * GPU.
    */
   struct context *context;

   /* The fence of the last job that loaded a counter configuration for a
    * whole-GPU stream. The next such job waits for it, so that the loads stay
    * in order.
    */
   struct fence *last_config;

   uint64_t config_id;
   char uuid[UUID_LENGTH + 1];
};

extern struct stream stream;

/* Returns how long the i915 perf stream has been open, in real time, or 0 if
 * none is open.
 */
uint64_t stream_open_ns(void);

/* Returns true if this process has closed its i915 perf stream but a forked
 * child still has a descriptor for it, so that no new stream can be opened.
 * When it finds that no child has the stream any more, this function also
 * closes the internal descriptor with which the simulator watched for that.
 */
bool stream_is_kept_by_child(void);

/* Call this in the child after fork(). It closes the child's copies of the
 * descriptors that the simulator keeps for the i915 perf stream, which the
 * program does not know about.
 */
void stream_forget(void);
int stream_open(struct file *file, void *data);
int stream_ioctl(unsigned long request, unsigned long argument);
ssize_t stream_read(void *bytes, size_t size_B);
