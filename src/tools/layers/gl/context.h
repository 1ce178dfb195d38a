/* SPDX-License-Identifier: MIT */

/*
 * The layer's state for one GL context. Only the thread in which the context is
 * current touches it.
 *
 * The hooks tell the recorder of draws and swaps. It cuts them into rows and
 * has the providers measure each. An ended row waits in a queue until its
 * results are there, and then goes to the spool.
 */

#pragma once

#include "capture/session.h"
#include "capture/writer.h"
#include "gl_api.h"

#define MAX_QUERIES     16
#define MAX_GROUP_DEPTH 64

/* A row from its start until it is written. Its GL objects are then reused. */
struct sample {
   struct sample *next;      /* in the queue, or among the free ones */
   struct sample *next_made; /* among all of the context's */
   struct spool_row row;
   const char *call;
   char *label;
   char *group;
   char *framebuffer_label;
   bool is_measured;

   GLuint monitor;
   GLuint queries[MAX_QUERIES];
   uint32_t issued_queries; /* bits */
   GLint64 submitted_ns;
   double vertices;
   double primitives;
};

struct frame {
   bool is_open;
   bool is_measured;
   uint64_t number;
   uint64_t start_ns;
   uint64_t last_work_ns;
   uint32_t pass_count;
   uint32_t draw_count;
   uint32_t row_count;
   GLint framebuffer;
};

struct context {
   struct gl_api gl;
   struct spool_session *session;
   struct writer writer;

   /* While one is set, the layer makes no GL call of its own. */
   bool in_call;
   bool in_primitive;
   GLenum in_list; /* its mode */

   struct frame frame;
   uint64_t last_swap_ns; /* 0 before the first */
   bool drawable_changed;

   struct sample *open;
   struct sample *queue_head;
   struct sample *queue_tail;
   size_t queue_length;
   struct sample *free_samples;
   struct sample *made_samples;

   uint8_t provider_of[SPOOL_MAX_METRICS]; /* enum spool_provider */
   uint32_t used_providers;                /* bits */
   struct monitor_selection *selection;
   struct query_state *queries;

   char group_path[SPOOL_MAX_TEXT_B];
   uint16_t group_starts[MAX_GROUP_DEPTH];
   uint32_t group_depth;

   struct capture *capture;
   uint32_t link_count;
   bool program_filters_messages;
};

/* NULL if the thread has no context, or the process is not being profiled. */
extern _Thread_local struct context *current_context;

/* The current context, if the layer may make GL calls in it now. */
static inline struct context *
context_if_idle(void)
{
   struct context *context = current_context;
   return context && !context->in_call && !context->in_primitive &&
                !context->in_list
             ? context
             : NULL;
}
