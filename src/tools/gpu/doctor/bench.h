/* SPDX-License-Identifier: MIT */

/*
 * Small batches, run one at a time. They write to one piece of GPU memory, of
 * which the CPU has a copy: uploaded before each batch, and downloaded after.
 */

#pragma once

#include "../common.h"

#define BENCH_MEMORY_B 8192

#define TIMESTAMP_REGISTER 0x2358

enum bench_context {
   BENCH_OWN,   /* the one that is measured */
   BENCH_OTHER, /* the descriptor's default one */
};

struct bench;

/* NULL if the kernel refuses. */
struct bench *bench_create(const struct crocus_perf_device_info *info);
void bench_destroy(struct bench *bench);

uint32_t bench_context_id(const struct bench *bench);
uint32_t *bench_memory(struct bench *bench, size_t offset_B);

/* Each adds to the next batch. */

void bench_idle(struct bench *bench, unsigned dwords);
void bench_store_timestamp(struct bench *bench, size_t offset_B);
void bench_store_register(struct bench *bench, uint32_t address,
                          size_t offset_B);
/* Only while a stream is enabled. */
void bench_store_report(struct bench *bench, size_t offset_B);
void bench_begin(struct bench *bench, struct crocus_perf_query *query,
                 size_t offset_B);
void bench_end(struct bench *bench, struct crocus_perf_query *query,
               size_t offset_B);

/* Lets the kernel preempt the batch here. From Gen9. */
void bench_allow_preemption(struct bench *bench);

/* Submits it and waits, for 30 s at most. Once one has failed, all do. */
bool bench_run(struct bench *bench, enum bench_context context);

/* The same in the own context, while the other context submits a batch of
 * higher priority, whose timestamp is returned. From Gen9.
 */
bool bench_run_with_rival(struct bench *bench, uint32_t *rival_ticks);
