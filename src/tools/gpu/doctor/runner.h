/* SPDX-License-Identifier: MIT */

/*
 * Small batches, run one at a time. They write to one piece of GPU memory, of
 * which the CPU has a copy: uploaded before each batch, and downloaded after.
 */

#pragma once

#include "../common.h"

#define RUNNER_MEMORY_B 8192

#define TIMESTAMP_REGISTER 0x2358

enum runner_context {
   RUNNER_OWN,   /* the one that is measured */
   RUNNER_OTHER, /* the descriptor's default one */
};

struct runner;

/* NULL if the kernel refuses. */
struct runner *runner_create(const struct crocus_perf_device_info *info);
void runner_destroy(struct runner *runner);

uint32_t runner_context_id(const struct runner *runner);
uint32_t *runner_memory(struct runner *runner, size_t offset_B);

/* Each adds to the next batch. */

void runner_idle(struct runner *runner, unsigned dwords);
void runner_store_timestamp(struct runner *runner, size_t offset_B);
void runner_store_register(struct runner *runner, uint32_t address,
                           size_t offset_B);
/* Only while a stream is enabled. */
void runner_store_report(struct runner *runner, size_t offset_B);
void runner_begin(struct runner *runner, struct crocus_perf_query *query,
                  size_t offset_B);
void runner_end(struct runner *runner, struct crocus_perf_query *query,
                size_t offset_B);

/* Lets the kernel preempt the batch here. From Gen9. */
void runner_allow_preemption(struct runner *runner);

/* Submits it and waits, for 30 s at most. Once one has failed, all do. */
bool runner_run(struct runner *runner, enum runner_context context);

/* The same in the own context, while the other context submits a batch of
 * higher priority, whose timestamp is returned. From Gen9.
 */
bool runner_run_preempted(struct runner *runner, uint32_t *other_ticks);
