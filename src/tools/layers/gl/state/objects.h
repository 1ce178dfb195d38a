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

/* Returns the layer's cached details of the shader program that a GL call of
 * this kind would run now. Their "name" member is 0 if there is no such shader
 * program. If a program pipeline is in use, the result is its compute program
 * for a dispatch. For a draw it is the fragment program, or the vertex program
 * if there is no fragment program.
 */
struct object *objects_current_program(struct context *context,
                                       enum work_kind kind);

/* Returns the layer's cached details of the framebuffer "name", which must be
 * bound: its debug label, and the number by which reports refer to it. The
 * result is valid until the next call of this function.
 */
struct object *objects_bound_framebuffer(struct context *context, GLuint name);

culprit_namer objects_name_culprit;

/* Returns what is known about a shader program's latest link, or all zeros if
 * it was never linked.
 */
struct executable objects_executable(const struct context *context,
                                     GLuint program);

/* Stores "key", a hash of a shader that was loaded as a binary. The layer
 * identifies a shader program by a hash of its shaders' source texts, and uses
 * this key in place of the text that such a shader lacks.
 */
void objects_set_shader_key(const struct context *context, GLuint shader,
                            uint64_t key);

/* Records that a shader program's current shaders can write to memory.
 * crocus-perf's --explain option, which repeats draws to time them, then skips
 * this shader program. Call this before the shader program is linked again,
 * since the old shaders may stay in use after that although GL can no longer be
 * asked about them.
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

/* Call this after the program has created the GL objects in "names". When an
 * apitrace file is replayed, GL may choose other names than it did during
 * recording, so this stores each object's name in that file for use in reports.
 * "type" is GL_PROGRAM (also for shaders), GL_FRAMEBUFFER or GL_TEXTURE.
 */
void objects_created(struct context *context, GLenum type, GLsizei count,
                     const GLuint *names);
uint32_t objects_shown_name(struct context *context, GLenum type, GLuint name);

void objects_read_label(const struct gl_api *gl, GLenum type, GLuint name,
                        char *label, size_t size_B);
