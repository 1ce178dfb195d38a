/* SPDX-License-Identifier: MIT */

/*
 * What the layer knows about the program's GL objects: their labels, their
 * names in a trace, and the sources of shader programs. These are cached, so
 * that GL is not queried for every draw.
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

/* Makes all contexts read the labels and link results of shader programs and
 * framebuffers again, instead of using their cached copies. Call it after the
 * program labels, links or deletes an object.
 */
void objects_changed(void);
void objects_clear(struct context *context);

/* Returns the shader program that work of the given type will run. Its name is
 * 0 if there is none. With a program pipeline, it is the compute program for a
 * dispatch, and otherwise the fragment program, or failing that the vertex
 * program.
 */
struct object *objects_current_program(struct context *context,
                                       enum work_kind kind);

/* Returns the label and the name to show for the framebuffer "name", which must
 * be bound. The result is valid until the next call of this function.
 */
struct object *objects_bound_framebuffer(struct context *context, GLuint name);

culprit_namer objects_name_culprit;

/* Returns what is known about a shader program's latest link, or all zeros if
 * it was never linked.
 */
struct executable objects_executable(const struct context *context,
                                     GLuint program);

/* Stores the hash of a shader that was loaded as a binary. It stands in for the
 * source text in the hash that identifies each shader program linked from it.
 */
void objects_set_shader_key(const struct context *context, GLuint shader,
                            uint64_t key);

/* Records that a shader program's current shaders can write to memory, so that
 * --explain never repeats its draws. Call it before a relink, after which those
 * shaders may stay in use although GL no longer describes them.
 */
void objects_note_writes(const struct context *context, GLuint program);

/* Returns true for the first draw with this shader program since it was linked,
 * and notes that it has now drawn.
 */
bool objects_first_draw(struct context *context, struct object *program);

/* Call this after a shader program is linked. It writes the link and the
 * sources to the output file, and returns a hash of the sources, which
 * identifies the shader program in every context and run. A source with stage 0
 * is a binary: it is included in the hash, but not written.
 */
uint64_t objects_linked(struct context *context, GLuint program,
                        const struct shader_source *sources, unsigned count);

/* Call this after the program has created objects. When an apitrace file is
 * replayed, it looks up the names that they have in that file. "type" is
 * GL_PROGRAM (also for shaders), GL_FRAMEBUFFER or GL_TEXTURE.
 */
void objects_created(struct context *context, GLenum type, GLsizei count,
                     const GLuint *names);
uint32_t objects_shown_name(struct context *context, GLenum type, GLuint name);

void objects_read_label(const struct gl_api *gl, GLenum type, GLuint name,
                        char *label, size_t size_B);
