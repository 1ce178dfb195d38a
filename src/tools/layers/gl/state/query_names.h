/* SPDX-License-Identifier: MIT */

/*
 * Manages the layer's query objects. In a compatibility context, a program may
 * use query names without generating them. So it can take over one of the
 * layer's names at any time, and that query's result is then lost.
 */

#pragma once

#include "context.h"

/* One of the layer's queries. Initialize it to zero; the GL object is created
 * on first use. After that, the struct must not move in memory.
 */
struct query {
   GLuint name;
   GLenum active_target; /* its target while it is active, else GL_NONE */
   bool is_issued;

   /* The program has used this query's name or target for a query of its own,
    * so this one has no result.
    */
   bool was_taken;
};

/* Returns the name to pass to glBeginQuery() or glQueryCounter(), creating the
 * GL object if necessary, and notes that the query will have a result to read.
 */
GLuint query_issue(struct context *context, struct query *query);

static inline bool
query_is_ready(const struct gl_api *gl, const struct query *query)
{
   GLuint available = GL_TRUE;
   if (query->is_issued)
      gl->GetQueryObjectuiv(query->name, GL_QUERY_RESULT_AVAILABLE, &available);
   return available;
}

static inline uint64_t
query_result(const struct gl_api *gl, const struct query *query)
{
   GLuint64 value = 0;
   gl->GetQueryObjectui64v(query->name, GL_QUERY_RESULT, &value);
   return value;
}

/* Call this when the program is about to use "name" as a query object. If one
 * of the layer's own queries has that name, it is deleted and its result is
 * lost.
 */
void query_names_yield(struct context *context, GLuint name);

/* Call this before the program uses a query target or a query object's name. If
 * one of the layer's own queries is active on that target or has that name, it
 * is cancelled and its result is lost. Pass 0 for a target or name that the
 * program's call does not use.
 */
void query_names_yield_to_program(struct context *context, GLenum target,
                                  GLuint name);

/* Whether the program has ever begun a query on that target. */
bool query_names_program_uses(const struct context *context, GLenum target);

/* Records that the program begins or ends a query. GL may reject a begin, so a
 * query that is recorded as active might not be.
 */
void query_names_note_program(struct context *context, GLenum target,
                              GLuint index, bool is_active);

/* Whether the program may have an active query on any target or index. It
 * returns false only if there is certainly none.
 */
bool query_names_program_may_count(const struct context *context);
