/* SPDX-License-Identifier: MIT */

/* The queries that GL_INTEL_performance_query lists, and their data layouts. */

#ifndef OA_PIPE_INTEL_LIST_H
#define OA_PIPE_INTEL_LIST_H

#include "query/oa_context.h"

struct oa_pipe_intel_query_type {
   const char *name;
   struct oa_request request;
   unsigned counter_count;
   uint32_t data_B;

   /* How many queries of this type are active in the context. */
   unsigned active;
};

struct oa_pipe_intel_counter_info {
   /* "name" and "description" are valid until the next call of
    * oa_pipe_intel_counter_info().
    */
   const char *name;

   const char *description;
   uint32_t offset_B;
   uint32_t size_B;
   uint32_t type;      /* enum pipe_perf_counter_type */
   uint32_t data_type; /* enum pipe_perf_counter_data_type */
   uint64_t maximum;
};

struct oa_pipe_intel_queries {
   const struct oa_device *device;
   char text[1024];
   unsigned count;
   struct oa_pipe_intel_query_type types[];
};

/* Builds the list of query types for a GPU. Release it with free(). Returns
 * NULL if out of memory.
 */
struct oa_pipe_intel_queries *
oa_pipe_intel_queries_create(const struct oa_gpu *gpu);

struct oa_pipe_intel_counter_info
oa_pipe_intel_counter_info(struct oa_pipe_intel_queries *queries,
                           unsigned query_index, unsigned counter_index);

/* Writes a result into the application's buffer "data", with each value at the
 * offset that GL_INTEL_performance_query declares for its counter. "data" needs
 * room for oa_pipe_intel_query_type::data_B bytes.
 */
void oa_pipe_intel_write_data(const struct oa_device *device,
                              const struct oa_result *result, void *data);

#endif
