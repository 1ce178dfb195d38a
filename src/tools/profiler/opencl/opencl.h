/* SPDX-License-Identifier: MIT */

/*
 * The OpenCL part of a profile. Commands belong to no draw, pass or frame, so
 * they have their own rows and totals, which each output adds to GL's.
 */

#pragma once

#include <stdio.h>

#include "command.h"

struct round;

/* What was captured. Its commands stay on disk. */
struct opencl;

/* NULL if the program made no queue. The round must outlive it. */
struct opencl *opencl_from_spool(const struct round *round);

/* From the "opencl" member of a saved profile, and then from each of its rows
 * whose "api" is OPENCL_API. NULL or false if it is damaged.
 */
struct opencl *opencl_from_json(json_t *member);
bool opencl_load_row(struct opencl *opencl, const json_t *row);

void opencl_free(struct opencl *opencl);

/* Keeps the totals of a later run of --repeat. */
void opencl_add_repeat(struct opencl *opencl, const struct round *round);

/* The item of "devices" that a queue is on. There is always a queue 0. */
const json_t *opencl_device_of(const struct opencl *opencl, unsigned queue);

/* When the first build or command of a spool began, by CLOCK_MONOTONIC. */
uint64_t opencl_first_ns(const struct opencl *opencl);

/* How the commands fit into the rest of the profile. */
struct opencl_view {
   const struct opencl *opencl;
   uint64_t origin_ns; /* of a spool's times */
   bool has_frames;
   uint64_t first_frame;
   uint64_t last_frame;
};

/* Shows the commands in the view, each queue's in the order of their ends. */
void opencl_read(const struct opencl_view *view, command_visitor *visit,
                 void *data);

/* The profile's "opencl" member: the inventory, the totals and the verdict.
 * The summary, the page and `diff` show nothing but this.
 */
json_t *opencl_analyse(const struct opencl_view *view);

/* Takes the result of opencl_analyse(). */
void opencl_write_summary(FILE *file, const json_t *member);

/* Hands over events of the Trace Event format. */
typedef void opencl_event_sink(json_t *event, void *data);
void opencl_write_trace(const struct opencl_view *view, opencl_event_sink *put,
                        void *data);
