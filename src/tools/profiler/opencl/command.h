/* SPDX-License-Identifier: MIT */

/* An OpenCL row: one kernel, transfer, map or fill. */

#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "layers/cl/cl_records.h"

/* The value of "api" in such a row. */
#define OPENCL_API "OpenCL"

enum command_value {
   COMMAND_GPU_TIME,
   COMMAND_CPU_TIME,
   COMMAND_QUEUE_TIME,
   COMMAND_SUBMIT_TIME,
   COMMAND_WAIT_TIME,
   COMMAND_PROFILER_TIME,
   COMMAND_BYTES,
   COMMAND_RATE,
   COMMAND_WORK_ITEMS,
   COMMAND_LOCAL_MEMORY,
   COMMAND_PRIVATE_MEMORY,
   COMMAND_MAX_WORK_GROUP,
   COMMAND_PREFERRED_MULTIPLE,
   COMMAND_VALUE_COUNT,
};

struct command_metric {
   const char *name;
   const char *unit;
   const char *description;
};

extern const struct command_metric command_metrics[COMMAND_VALUE_COUNT];

struct work_sizes {
   unsigned dimensions; /* 0 if there are none */
   uint64_t global[3];
   uint64_t local[3]; /* zero if the runtime chose */
};

/* Texts are valid UTF-8, and last as long as the call that shows the command.
 * Times count from the profile's origin. What is missing is NaN, or -1.
 */
struct command {
   const char *call;
   const char *label;
   enum opencl_kind kind;
   enum opencl_status status;
   int64_t frame;
   unsigned queue; /* indexes into the inventory */
   int program;
   double start_ns; /* of the call that enqueued it */
   double device_start_ns;
   double wait_start_ns;
   struct work_sizes sizes;
   double values[COMMAND_VALUE_COUNT];
};

typedef void command_visitor(const struct command *command, void *data);

/* "kernel", "transfer", "map" or "fill". */
const char *command_kind_name(enum opencl_kind kind);

/* Such as "to device". NULL for what is no transfer. */
const char *command_direction(enum opencl_kind kind);

const char *command_status_name(enum opencl_status status);
const char *command_status_explanation(enum opencl_status status);

/* An array of the sizes, or null. */
json_t *work_sizes_to_json(const struct work_sizes *sizes, bool local);

/* As "64x4", with that separator. Empty where the array would be null. */
struct sizes_text {
   char text[64];
};
struct sizes_text work_sizes_text(const struct work_sizes *sizes, bool local,
                                  char separator);

/* From an object's "global_size" and "local_size". */
struct work_sizes work_sizes_from_json(const json_t *object);

/* From an item of a profile's "rows". False if it is damaged. The texts point
 * into it. */
bool command_from_json(struct command *command, const json_t *row);
