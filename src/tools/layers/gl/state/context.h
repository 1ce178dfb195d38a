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

   /* A draw whose arguments do not give its vertex count, such as an indirect
    * draw.
    */
   WORK_HIDDEN_VERTICES,

   /* A draw in immediate mode or from a display list. Its vertex count is
    * unknown. It may also have side effects, so crocus-perf's --explain option,
    * which repeats draws to find out why they are slow, skips it.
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
   /* The number of vertices in each of the call's draws, or NULL if its
    * arguments do not give them. The array has "draws" elements, which is 1
    * except for a glMultiDraw*() call.
    */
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

   /* The fragment shader never discards, and writes no depth, stencil or sample
    * mask. Only then can an occlusion query give the number of fragments
    * shaded, which is cheaper than counting them with a pipeline statistics
    * query.
    */
   bool keeps_fragments;

   /* The shader program has a tessellation or geometry shader, which can turn a
    * few vertices into many. On a software renderer, its draw calls can then be
    * slow even with few vertices, so the layer does not take their slowness to
    * mean that a shader was compiled.
    */
   bool makes_vertices;
   /* The shaders from an earlier link of this shader program could write to
    * memory, and may still be in use. Repeating a draw could then change the
    * program's results, so crocus-perf's --explain option, which repeats draws
    * to time them, must skip this shader program.
    */
   bool once_wrote;
};

/* What the layer has cached about one shader program or framebuffer, such as
 * its name and debug label. These details are copied into the measurements of
 * the draws that use the object.
 */
struct object {
   GLuint name;

   /* The name to show to the user. When an apitrace file is replayed, it is the
    * object's name in that file.
    */
   uint32_t shown_name;

   /* The value that the global counter in objects.c had when this struct was
    * filled in. That counter advances whenever the program labels, links or
    * deletes an object. If the two values differ, this struct may be out of
    * date and must be filled in again.
    */
   uint64_t generation;

   struct text *label;

   /* For a shader program on a software renderer: the number of consecutive
    * draw calls that were so slow that they seemed to compile shaders. Above
    * MOST_COMPILES_IN_A_ROW, the layer concludes that the vertex shader is
    * slow, and stops counting these calls as compiles.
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

   /* This draw directly follows another draw, and each is measured separately.
    * The earlier draw's end timestamp can then serve as this draw's start
    * timestamp, which saves a query.
    */
   bool follows_closely;

   struct work work;
   struct object *program;
   uint32_t named_vertices;

   /* The measurement (of a draw or render pass) that begins with this draw. It
    * is NULL if this draw starts no such measurement, for example in the middle
    * of a render pass.
    */
   struct sample *sample;
};

/* The binding points that the layer sometimes changes temporarily. */
enum bind_point {
   BIND_DRAW_FRAMEBUFFER,
   BIND_READ_FRAMEBUFFER,
   BIND_RENDERBUFFER,
   BIND_QUERY_BUFFER,
   BIND_UNPACK_BUFFER,

   /* BIND_TEXTURE0 + i is the binding point of texture unit i. The layer tracks
    * only the texture that was bound to each unit last, whatever its target.
    */
   BIND_TEXTURE0,

   BIND_POINT_COUNT = BIND_TEXTURE0 + MAX_TEXTURE_UNITS,
};

/* The program's latest call that bound an object to a binding point. */
struct bind_call {
   GLuint name;

   /* The value of share_group::deletion_count, a running count of deleted
    * objects, at the time of the call. Comparing it with the count at which
    * "name" was last deleted shows whether the deletion came after this call.
    */
   uint64_t deletion_count;
};

/* A query target on which the program has begun a query at some time. */
struct query_target {
   GLenum target;

   /* Bit i is set while the program has a query active on index i of this
    * target, as in glBeginQueryIndexed().
    */
   uint32_t active_indices;
};

struct window_size {
   unsigned long drawable;
   int32_t viewport[4]; /* the viewport when the size was last queried */
   uint32_t width, height;
};

struct context {
   /* The queue of measurements that wait for the GPU's results. It must be the
    * first member, because its callbacks cast a pointer to it to a pointer to
    * this struct.
    */
   struct row_queue rows;

   struct gl_api gl;
   /* The driver is Mesa's crocus or iris, built with this project's code for
    * hardware counters (the "counter module").
    */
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
   /* The thread's totals of CPU time for each activity were reset when this
    * context's current frame began. They therefore cover exactly that frame,
    * and can be reported for it even if it ends without a swap.
    */
   bool restarted_time;

   /* The latest GL call that the layer tracked in this frame was a draw with a
    * measurement of its own. The next draw may then reuse that draw's end
    * timestamp as its start timestamp.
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

   /* Reading glGetError() or GL_GPU_DISJOINT_EXT clears the value. When the
    * layer reads an error or a set flag, it saves it here, and returns it the
    * next time that the program asks.
    */
   GLenum held_error;
   bool held_disjoint;

   /* The program has read GL_GPU_DISJOINT_EXT while it was set, which cleared
    * it. The layer can no longer see the flag in GL, so it learns from this
    * member that its own timestamps are unreliable too.
    */
   bool program_saw_disjoint;

   /* The layer computes vertex counts from the arguments of every draw call
    * (providers/calls.c). Measured draws must then not take the fast path of
    * work_tracker_start_plain(), which does not look at the arguments.
    */
   bool counts_each_call;
   /* The layer measures the GPU time of each draw, render pass or frame with
    * timestamp queries (providers/timer.c). To learn that a draw's results are
    * ready, it is then enough to poll its end timestamp, since the draw's other
    * queries finish earlier.
    */
   bool times_rows;

   /* Maps the GL name of each query object that the layer has created to a
    * pointer to its struct query.
    */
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

/* Call this when the program does something other than a draw, such as an
 * upload or a swap. It turns off the shortcuts that the layer takes between
 * consecutive draws. The next draw gets its own start timestamp instead of
 * reusing the last draw's end timestamp, does not take the fast path, and reads
 * the cached GL state from the driver again.
 */
static inline void
context_interrupt_draws(struct context *context)
{
   context->draw_came_last = false;
   context->allows_plain_draws = false;
   known_state_forget(&context->known, KNOWN_ALL);
}

/* Makes Mesa draw the vertices that it has buffered from glBegin() and glEnd().
 * Call this before a measurement begins or ends, so that those vertices are
 * counted in the measurement during which the program gave them. A timestamp
 * query does not flush that buffer, but glDeleteQueries() does, even with a
 * count of 0.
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

/* Put the layer's own GL calls between context_begin_error_trap() and
 * context_end_error_trap() to hide any errors that they cause from the
 * program's glGetError() and debug output. context_end_error_trap() returns
 * true if there was no error.
 */
struct error_trap {
   bool had_debug_output;
};
struct error_trap context_begin_error_trap(struct context *context);
bool context_end_error_trap(struct context *context, struct error_trap trap);
