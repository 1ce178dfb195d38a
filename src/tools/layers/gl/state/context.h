/* SPDX-License-Identifier: MIT */

/*
 * The GL layer is a library that crocus-perf preloads into the program. It
 * intercepts GL, EGL and GLX calls, and measures the program's work with GL's
 * own queries, so it works on any driver. The program should not
 * notice it. Much of the code exists to hide the layer's queries, errors and
 * bindings.
 *
 * - hooks/ has the intercepted functions, which report draws and swaps to
 *   state/.
 * - state/ tracks the context, and divides its calls into rows: draws, render
 *   passes or frames.
 * - providers/ measures each row. The row then waits in the context's row queue
 *   until its results are available, and is written to the spool.
 *
 * This header has the layer's state for one GL context. Only the thread in
 * which the context is current may access it.
 */

#pragma once

#include "capture/frame.h"
#include "capture/frame_clock.h"
#include "capture/row_queue.h"
#include "gl_api.h"
#include "known_state.h"
#include "share_group.h"
#include "window_system.h"

#define MAX_QUERY_TARGETS 32
#define MAX_OWN_QUERIES   4
#define MAX_TEXTURE_UNITS 32
#define CACHED_OBJECTS    64

enum work_kind {
   WORK_ARRAYS,
   WORK_ELEMENTS,

   /* A draw whose arguments do not give its vertex count. */
   WORK_HIDDEN_VERTICES,

   /* Immediate mode or a display list. Its vertex count is unknown, and the
    * layer cannot safely repeat it.
    */
   WORK_IMMEDIATE,

   WORK_DISPATCH,
   WORK_PIXELS, /* a clear, blit or copy, which uses no shader program */
};

/* A GL call that gives the GPU work. */
struct work {
   const char *call;
   enum work_kind kind;
   GLenum mode;
   /* An array of "draws" vertex counts, or NULL if the call gives none. */
   const GLsizei *counts;
   GLsizei draws;
   GLsizei instances;

   /* The framebuffer that the call's arguments name, or NULL if it uses the
    * bound one.
    */
   const GLuint *framebuffer;

   uint64_t call_number;
};

/* What the layer knows about the result of a shader program's latest link. */
struct executable {
   uint64_t key; /* a hash of its sources */
   bool has_drawn;

   /* Its fragment shader never discards, and writes no depth, stencil or sample
    * mask.
    */
   bool keeps_fragments;

   bool makes_vertices; /* it has a tessellation or geometry shader */
   bool once_wrote; /* the shaders of an earlier link could write to memory */
};

/* Cached details of a shader program or framebuffer, with which measurements
 * are labelled.
 */
struct object {
   GLuint name;

   /* The name to show to the user. When an apitrace file is replayed, it is the
    * object's name in that file.
    */
   uint32_t shown_name;

   /* The number of objects_changed() calls, plus 1, when this struct was filled
    * in. Any further call makes it out of date.
    */
   uint64_t generation;

   struct text *label;

   /* For a shader program on a software renderer: how many consecutive draws
    * were slow enough to look like compiles.
    */
   uint64_t slow_calls;

   struct executable linked;
};

/* The draw in progress. That is one GL call, or all calls from glBegin() to
 * glEnd().
 */
struct open_work {
   bool is_open;
   bool may_compile; /* it is the first draw with its shader program */

   /* It comes right after another draw that was measured on its own, with no
    * other work between.
    */
   bool follows_closely;

   struct work work;
   struct object *program;
   uint32_t named_vertices;

   /* The new measurement that begins with this draw, or NULL if none does. */
   struct sample *sample;
};

/* The binding points that the layer sometimes changes temporarily. */
enum bind_point {
   BIND_DRAW_FRAMEBUFFER,
   BIND_READ_FRAMEBUFFER,
   BIND_RENDERBUFFER,
   BIND_QUERY_BUFFER,
   BIND_UNPACK_BUFFER,

   /* The first of one point for each texture unit, which stands for the texture
    * last bound to any of that unit's targets.
    */
   BIND_TEXTURE0,

   BIND_POINT_COUNT = BIND_TEXTURE0 + MAX_TEXTURE_UNITS,
};

/* The program's latest call that bound an object to a binding point. */
struct bind_call {
   GLuint name;

   /* share_group::deletion_count at the time of the call. */
   uint64_t deletion_count;
};

/* A query target on which the program has begun a query at some time. */
struct query_target {
   GLenum target;

   /* Bit i is set while a query is active on index i. */
   uint32_t active_indices;
};

struct window_size {
   unsigned long drawable;
   int32_t viewport[4]; /* the viewport when the size was last queried */
   uint32_t width, height;
};

struct context {
   /* Must be first, because callbacks cast it to the context. */
   struct row_queue rows;

   struct gl_api gl;
   /* The driver has our code for hardware counters. */
   bool has_module;
   struct spool_session *session;
   struct share_group *share_group;
   const struct window_system *system;
   struct binding binding;

   /* While any of these three is set, the layer makes no GL calls of its own.
    * open_list is the display list being compiled, or 0. in_primitive is true
    * between glBegin() and glEnd().
    */
   GLuint open_list;
   bool in_primitive;
   bool is_lost; /* the context was lost in a GPU reset */

   /* The context ends its own frames, instead of following another context's
    * swaps.
    */
   bool swaps;

   bool drawable_changed;
   /* The thread's accounting of CPU time per frame was restarted when this
    * context's current frame began.
    */
   bool restarted_time;

   /* The latest call that the layer saw in this frame was a draw. */
   bool draw_came_last;

   /* The next draw may take the fast path, work_tracker_start_plain(). */
   bool allows_plain_draws;
   struct known_state known;
   struct frame frame;
   struct frame_clock frame_clock;
   GLuint framebuffer; /* the target of the current render pass */
   struct open_work current;
   struct window_size window_size;

   struct object programs[CACHED_OBJECTS];
   struct object framebuffers[CACHED_OBJECTS];

   /* When an apitrace file is replayed, maps framebuffer names to their names
    * in that file.
    */
   struct id_map framebuffer_names;

   struct draw_kinds *draw_kinds;
   struct experiment *experiment;
   struct list_compiler *list_compiler;
   GLuint list_base;
   bool list_may_be_closed;

   /* State that is tracked from the program's calls, because querying GL for it
    * is impossible or slow.
    */
   bool renders_conditionally;
   uint64_t textures_hash;
   GLuint active_unit;
   struct bind_call bound[BIND_POINT_COUNT];
   struct id_map active_monitors;
   struct query_target query_targets[MAX_QUERY_TARGETS];
   unsigned query_target_count;

   /* A GL error, and a set GL_GPU_DISJOINT_EXT, that the layer has read and
    * thereby cleared. They are kept until the program asks for them.
    */
   GLenum held_error;
   bool held_disjoint;

   /* The program read a set GL_GPU_DISJOINT_EXT before the layer did. */
   bool program_saw_disjoint;

   /* providers/calls.c is in use, which counts vertices from each draw's
    * arguments.
    */
   bool counts_each_call;
   /* providers/timer.c is in use, which measures GPU time with timestamps. */
   bool times_rows;

   /* Maps the names of the layer's queries to struct query *. */
   struct id_map query_names;

   struct query *active_queries[MAX_OWN_QUERIES];

   struct text *group; /* the open debug groups, joined by '/' */
   struct debug_groups *debug_groups;

   struct compiler_messages *compiler_messages;
   uint32_t link_count;
   bool program_filters_messages;
};

/* The layer's state for the thread's current GL context. It is NULL if the
 * thread has none, or the process is not being profiled.
 */
extern _Thread_local struct context *current_context;

/* Whether the layer may make its own GL calls in this context now. */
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

/* Notes that the next draw will not directly follow another, so it can reuse
 * neither the last draw's end timestamp nor the cached GL state.
 */
static inline void
context_interrupt_draws(struct context *context)
{
   context->draw_came_last = false;
   context->allows_plain_draws = false;
   known_state_forget(&context->known, KNOWN_ALL);
}

/* Makes Mesa draw the vertices that it has buffered from glBegin() and glEnd().
 * A timestamp query does not flush that buffer, but glDeleteQueries() does,
 * even with a count of 0.
 */
static inline void
context_release_vertices(const struct context *context)
{
   if (context->gl.has_lists && context->gl.has_queries &&
       context->gl.is_mesa && !context->is_lost)
      context->gl.DeleteQueries(0, NULL);
}

/* Reads and returns GL's current error, and saves it for the program's next
 * glGetError().
 */
GLenum context_hold_error(struct context *context);

/* Returns the result for the program's glGetError(): the saved error if there
 * is one, else "error", which GL has just returned.
 */
static inline GLenum
context_release_error(struct context *context, GLenum error)
{
   const GLenum held = context->held_error;
   context->held_error = GL_NO_ERROR;
   return held ? held : error;
}

/* An error trap hides the GL errors that the layer causes between begin and
 * end, both from glGetError() and from the debug output.
 * context_end_error_trap() returns true if there was no error.
 */
struct error_trap {
   bool had_debug_output;
};
struct error_trap context_begin_error_trap(struct context *context);
bool context_end_error_trap(struct context *context, struct error_trap trap);
