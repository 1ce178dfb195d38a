/* SPDX-License-Identifier: MIT */

/*
 * The layer's state for one GL context. Only the thread in which the context is
 * current touches it.
 *
 * The hooks tell the trackers of draws and swaps. Those cut them into rows,
 * which the providers measure on their way through the row queue.
 */

#pragma once

#include "capture/frame.h"
#include "capture/frame_clock.h"
#include "capture/row_queue.h"
#include "gl_api.h"
#include "share_group.h"
#include "window_system.h"

#define MAX_QUERY_TARGETS 32
#define MAX_OWN_QUERIES   4
#define MAX_TEXTURE_UNITS 32
#define CACHED_OBJECTS    64

enum work_kind {
   WORK_ARRAYS,
   WORK_ELEMENTS,
   WORK_HIDDEN_VERTICES, /* a draw whose arguments do not give the count */
   WORK_IMMEDIATE,       /* the same, and it is not safe to repeat */
   WORK_DISPATCH,
   WORK_PIXELS, /* a clear, blit or copy: it uses no program */
};

struct work {
   const char *call;
   enum work_kind kind;
   GLenum mode;
   const GLsizei *counts; /* vertices, for each of `draws` */
   GLsizei draws;
   GLsizei instances;
   const GLuint *framebuffer; /* NULL: the bound one */
   uint64_t call_number;
};

/* What a link has made of a program. */
struct executable {
   uint64_t key; /* of its sources */
   bool has_drawn;
   bool keeps_fragments; /* its shader drops none, and leaves depth alone */
   bool makes_vertices;  /* by tessellation, or in a geometry shader */
   bool once_wrote;      /* an earlier link's shaders could write to memory */
};

/* A program or framebuffer, as rows name it. */
struct object {
   GLuint name;
   uint32_t shown_name; /* in a replay, the trace's */
   uint64_t generation; /* of objects_changed(), when this was read */
   struct text *label;
   uint64_t slow_calls; /* a program's, in a row */
   struct executable linked;
};

/* The call that is under way: from glBegin() to glEnd(), that is several. */
struct open_work {
   bool is_open;
   bool may_compile;     /* it is the first with its program */
   bool follows_closely; /* on a draw's row, with no other work between */
   struct work work;
   struct object *program;
   uint32_t named_vertices;
   struct sample *sample; /* a draw's row, until it is begun */
};

/* The binding points that the layer may change for a moment. */
enum bind_point {
   BIND_DRAW_FRAMEBUFFER,
   BIND_READ_FRAMEBUFFER,
   BIND_RENDERBUFFER,
   BIND_QUERY_BUFFER,
   BIND_UNPACK_BUFFER,
   BIND_TEXTURE0, /* a unit's last texture, of any target */
   BIND_POINT_COUNT = BIND_TEXTURE0 + MAX_TEXTURE_UNITS,
};

/* The program's last call to bind something there. */
struct bind_call {
   GLuint name;
   uint64_t deletion_count; /* the share group's, at that time */
};

/* A target on which the program has ever begun a query. */
struct query_target {
   GLenum target;
   uint32_t active_indices; /* a bit for each that it has not ended */
};

struct window_size {
   unsigned long drawable;
   int32_t viewport[4]; /* when it was asked */
   uint32_t width, height;
};

struct context {
   struct row_queue rows; /* first: the queue's callback casts it back */
   struct gl_api gl;
   bool has_module; /* the driver has our counter module */
   struct spool_session *session;
   struct share_group *share_group;
   const struct window_system *system;
   struct binding binding;

   /* While one is set, the layer makes no GL call of its own. */
   GLuint open_list;
   bool in_primitive;
   bool is_lost; /* to a GPU reset */

   bool swaps; /* it ends frames itself, and does not follow others' */
   bool drawable_changed;
   bool restarted_time; /* its frame is its thread's first */
   bool draw_came_last; /* in its frame, of the calls that we see */
   struct frame frame;
   struct frame_clock frame_clock;
   GLuint framebuffer; /* of the pass */
   struct open_work current;
   struct window_size window_size;

   struct object programs[CACHED_OBJECTS];
   struct object framebuffers[CACHED_OBJECTS];
   struct id_map framebuffer_names; /* in the trace */
   struct draw_kinds *draw_kinds;
   struct experiment *experiment;
   struct list_compiler *list_compiler;
   GLuint list_base;
   bool list_may_be_closed;

   /* What the program has done, that GL does not tell or tells slowly. */
   bool renders_conditionally;
   uint64_t textures_hash;
   GLuint active_unit;
   struct bind_call bound[BIND_POINT_COUNT];
   struct id_map active_monitors;
   struct query_target query_targets[MAX_QUERY_TARGETS];
   unsigned query_target_count;

   /* What we have read, and so cleared, ahead of the program. */
   GLenum held_error;
   bool held_disjoint;
   bool program_saw_disjoint; /* and the other way round */

   bool times_rows;           /* with timestamps */
   struct id_map query_names; /* ours: a struct query * for each */
   struct query *active_queries[MAX_OWN_QUERIES];

   struct text *group; /* the path of the open debug groups */
   struct debug_groups *debug_groups;

   struct compiler_messages *compiler_messages;
   uint32_t link_count;
   bool program_filters_messages;
};

/* NULL if the thread has no context, or the process is not being profiled. */
extern _Thread_local struct context *current_context;

/* Whether the layer may make GL calls in it now. */
static inline bool
context_is_idle(const struct context *context)
{
   return !context->in_primitive && !context->open_list && !context->is_lost;
}

static inline struct context *
context_if_idle(void)
{
   struct context *context = current_context;
   return context && context_is_idle(context) ? context : NULL;
}

/* Mesa holds back the vertices of glBegin() and glEnd(), and a timestamp does
 * not release them. This does.
 */
static inline void
context_release_vertices(const struct context *context)
{
   if (context->gl.has_lists && context->gl.has_queries &&
       context->gl.is_mesa && !context->is_lost)
      context->gl.DeleteQueries(0, NULL);
}

/* Takes GL's error, which glGetError() then hands to the program. */
GLenum context_hold_error(struct context *context);

/* What the program's glGetError() returns, when GL has given `error`. */
static inline GLenum
context_release_error(struct context *context, GLenum error)
{
   const GLenum held = context->held_error;
   context->held_error = GL_NO_ERROR;
   return held ? held : error;
}

/* Between these, an error of ours reaches neither glGetError() nor the debug
 * output. The second returns whether there was none.
 */
struct error_trap {
   bool had_debug_output;
};
struct error_trap context_begin_error_trap(struct context *context);
bool context_end_error_trap(struct context *context, struct error_trap trap);
