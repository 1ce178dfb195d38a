/* SPDX-License-Identifier: MIT */

/* Builds and runs the small batches of GPU commands that doctor's tests need,
 * one at a time and without a GL driver. The commands write their results to
 * one GPU buffer, of which the runner keeps a CPU copy. The copy is uploaded
 * before each batch and downloaded after it, and runner_memory() points into
 * it.
 */

#pragma once

#include "../common.h"

#define RUNNER_MEMORY_B 8192

#define TIMESTAMP_REGISTER 0x2358

enum runner_context {
   /* The GPU context that runner_create() makes. The batches that are to be
    * measured run in it.
    */
   RUNNER_OWN,

   /* The default GPU context of the DRM file descriptor. The tests run batches
    * in it to imitate another program that uses the GPU.
    */
   RUNNER_OTHER,
};

struct runner;

/* Creates the buffers and the GPU context for running small test batches
 * without a GL driver. Returns NULL if the kernel refuses any of them.
 */
struct runner *runner_create(const struct crocus_perf_device_info *info);
void runner_destroy(struct runner *runner);

uint32_t runner_context_id(const struct runner *runner);
uint32_t *runner_memory(struct runner *runner, size_t offset_B);

/* The functions from here to runner_allow_preemption() append GPU commands to
 * the batch that runner_run() will submit. Each offset_B says where the GPU is
 * to write, in the buffer whose contents runner_memory() gives afterwards.
 */

void runner_idle(struct runner *runner, unsigned dwords);
void runner_store_timestamp(struct runner *runner, size_t offset_B);
void runner_store_register(struct runner *runner, uint32_t address,
                           size_t offset_B);

/* Appends MI_REPORT_PERF_COUNT to the next batch, to write the hardware
 * counters at offset_B in the result buffer. Use it only while an i915 perf
 * stream is enabled, because it may otherwise hang the GPU.
 */
void runner_store_report(struct runner *runner, size_t offset_B);
void runner_begin(struct runner *runner, struct crocus_perf_query *query,
                  size_t offset_B);
void runner_end(struct runner *runner, struct crocus_perf_query *query,
                size_t offset_B);

/* Appends to the next batch a command at which the kernel may preempt it. It
 * needs Gen9 or later.
 */
void runner_allow_preemption(struct runner *runner);

/* Submits the commands appended so far as a batch in the given context, and
 * waits up to 30 s for it to finish. Returns false on failure. After one
 * failure, every later call fails too.
 */
bool runner_run(struct runner *runner, enum runner_context context);

/* Like runner_run() in the context RUNNER_OWN, but also submits a batch of
 * higher priority in RUNNER_OTHER, to preempt the first. *other_ticks receives
 * the GPU timestamp at which that second batch ran. It needs Gen9 or later.
 */
bool runner_run_preempted(struct runner *runner, uint32_t *other_ticks);
