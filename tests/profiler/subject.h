/* SPDX-License-Identifier: MIT */

/* The program that the profiler's tests measure: linked to EGL and GL, with no
 * window. Each scenario draws known numbers of vertices.
 */

#pragma once

#include <stdbool.h>

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>

#define SIZE_PX 256

struct window {
   EGLContext context;
   EGLSurface surface;
};

extern EGLDisplay display;

/* Ends the program, with the status 99, unless it holds. */
void require(bool holds, const char *what);

void open_display(void);

/* Leaves it current, with a plain program in use. */
struct window open_window(EGLenum api);

/* The same with those attributes, sharing with that context, and no program. */
struct window open_window_with(EGLenum api, const EGLint *attributes,
                               EGLContext shared);

void make_current(const struct window *window);
void swap(const struct window *window);

/* With shader bodies that set `position` and `color`; NULL for plain ones. */
GLuint use_program(const char *vertex, const char *fragment);
void draw(int vertices);
int number(const char *text);

typedef void scenario(char **arguments);
scenario bound_by, frames, gles, immediate, labelled, offscreen, passes;
scenario alternating, crash, forking, leftovers, slow_gpu, threads, waiting;
scenario debug_output, own_queries;
scenario attachments, destroy_order, disjoint, lists, never_ready, rejected,
   reset;
scenario draw_tex, endless, helper_context, many, rare_work, renamed;
scenario shared_program, side_effect, textured, transfers;
