/* SPDX-License-Identifier: MIT */

/*
 * The GL layer is a library that crocus-perf preloads into the program. It
 * intercepts GL, EGL and GLX calls, and measures the program's work with GL's
 * own queries, so it works on any driver. The program should not notice it.
 * Much of the code exists to hide the layer's queries, errors and bindings.
 *
 * - hooks/ has the intercepted functions, which report draws and swaps to
 *   state/.
 * - state/ tracks the context, and divides its calls into draws, render passes
 *   or frames. The measurement of one of these is called a "row".
 * - providers/ issues the queries for each row. The row then waits in a queue
 *   until its results are available, and is written to a file that crocus-perf
 *   reads.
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

   /* Immediate mode or a display list. Its vertex count is unknown, and
    * --explain cannot safely repeat it to find out why it is slow.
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
    * mask. Only then may its fragments be counted with an occlusion query,
    * which is cheaper than a statistics query.
    */
   bool keeps_fragments;

   /* It has a tessellation or geometry shader. On a software renderer, a slow
    * draw call with few vertices is then no sign of a compile.
    */
   bool makes_vertices;
   /* The shaders of an earlier link could write to memory. They may still be in
    * use, so --explain must not repeat this shader program's draws.
    */
   bool once_wrote;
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

   /* The value of a global counter when this struct was filled in. The counter
    * advances whenever the program labels, links or deletes an object, which
    * makes the struct out of date.
    */
   uint64_t generation;

   struct text *label;

   /* For a shader program on a software renderer: how many consecutive draws
    * were slow enough to look like compiles. After a few, the layer blames a
    * slow vertex shader instead.
    */
   uint64_t slow_calls;

   struct executable linked;
};

/* The draw in progress. That is one GL call, or all calls from glBegin() to
 * glEnd().
 */
struct open_work {
   bool is_open;
   /* This is the first draw with its shader program, so the driver may compile
    * shaders during it.
    */
   bool may_compile;

   /* This draw comes right after another that was measured on its own, so that
    * one's end timestamp can serve as this one's start.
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

   /* BIND_TEXTURE0 + i stands for texture unit i. The unit's targets are not
    * told apart: only the texture that was bound last is tracked.
    */
   BIND_TEXTURE0,

   BIND_POINT_COUNT = BIND_TEXTURE0 + MAX_TEXTURE_UNITS,
};

/* The program's latest call that bound an object to a binding point. */
struct bind_call {
   GLuint name;

   /* How many objects had been deleted in the share group at the time of the
    * call. It shows whether "name" was deleted before or after this binding.
    */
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

   /* open_list is the display list being compiled, or 0. in_primitive is true
    * between glBegin() and glEnd(). is_lost is true after a GPU reset. While
    * any of the three is set, the layer makes no GL calls of its own.
    */
   GLuint open_list;
   bool in_primitive;
   bool is_lost;

   /* The program swaps buffers in this context, so its frames end at its own
    * swaps. If not, they end when another context swaps.
    */
   bool swaps;

   bool drawable_changed;
   /* The thread's sums of CPU time were reset when this context's current frame
    * began, so they can describe that frame even if no swap ends it.
    */
   bool restarted_time;

   /* The latest call that the layer saw in this frame was a draw that was
    * measured on its own, so the next draw may use its end timestamp as a
    * start.
    */
   bool draw_came_last;

   /* The next draw needs no measurement of its own, so it may take a fast path
    * on which it is only counted and timed on the CPU.
    */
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

   /* The program read a set GL_GPU_DISJOINT_EXT, and thereby cleared it. This
    * tells the layer that its timestamps are unreliable too.
    */
   bool program_saw_disjoint;

   /* Vertices are counted from each draw's arguments (providers/calls.c), so no
    * draw may take the fast path that skips this.
    */
   bool counts_each_call;
   /* The GPU time of each measurement is taken with timestamp queries
    * (providers/timer.c). A draw's other queries then need no polling, since
    * they finish before its end timestamp.
    */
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

/* Whether the layer may make its own GL calls in this context now. It may not
 * between glBegin() and glEnd(), while a display list is being compiled, or
 * after a GPU reset.
 */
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

/* Call this when something other than a draw happens, such as an upload or a
 * swap. The next draw then gets a start timestamp of its own instead of the
 * last draw's end timestamp, and the cached GL state is read again.
 */
static inline void
context_interrupt_draws(struct context *context)
{
   context->draw_came_last = false;
   context->allows_plain_draws = false;
   known_state_forget(&context->known, KNOWN_ALL);
}

/* Makes Mesa draw the vertices that it has buffered from glBegin() and glEnd(),
 * so that they count towards the right measurement. A timestamp query does not
 * flush that buffer, but glDeleteQueries() does, even with a count of 0.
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
