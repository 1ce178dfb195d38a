/* SPDX-License-Identifier: MIT */

/* The program's GL objects: their labels, their names in a trace, and the
 * sources of shader programs. GL is asked once, and not for each draw.
 */

#pragma once

#include "capture/culprits.h"
#include "context.h"

#define MAX_ATTACHED_SHADERS 32

struct shader_source {
   GLenum stage;
   const char *text;
   size_t size_B;
};

/* A label, link or deletion may have outdated what any context has read. */
void objects_changed(void);
void objects_clear(struct context *context);

/* The program that the work will run; its name is 0 if there is none. With
 * separate programs it is that of the last stage.
 */
struct object *objects_current_program(struct context *context,
                                       enum work_kind kind);

/* The result is valid until the next call. */
struct object *objects_bound_framebuffer(struct context *context, GLuint name);

culprit_namer objects_name_culprit;

/* Zeroed for a program that was never linked. */
struct executable objects_executable(const struct context *context,
                                     GLuint program);

/* For a shader that comes as a binary. objects_executable() gives it back. */
void objects_set_shader_key(const struct context *context, GLuint shader,
                            uint64_t key);

/* Before a program whose shaders can write to memory is linked again. */
void objects_note_writes(const struct context *context, GLuint program);

/* Whether this is the program's first draw since it was linked. */
bool objects_first_draw(struct context *context, struct object *program);

/* Writes a link's records, and returns the program's key. A stage of 0 stands
 * for a binary, which is not written.
 */
uint64_t objects_linked(struct context *context, GLuint program,
                        const struct shader_source *sources, unsigned count);

/* `type` is GL_PROGRAM (for shaders too), GL_FRAMEBUFFER or GL_TEXTURE. */
void objects_created(struct context *context, GLenum type, GLsizei count,
                     const GLuint *names);
uint32_t objects_shown_name(struct context *context, GLenum type, GLuint name);

void objects_read_label(const struct gl_api *gl, GLenum type, GLuint name,
                        char *label, size_t size_B);
