/* SPDX-License-Identifier: MIT */

/* The layer's query objects. A compatibility context lets a program pick names
 * by itself, so it may take one of ours at any time, and the result with it.
 */

#pragma once

#include "context.h"

/* Zeroed, it has no object yet. It must not move once it has. */
struct query {
   GLuint name;
   GLenum active_target; /* between begin and end */
   bool is_issued;
   bool was_taken; /* since it was issued */
};

/* Returns the name with which to issue it. */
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

/* Deletes our object of that name, if there is one. */
void query_names_yield(struct context *context, GLuint name);

/* The program is about to use a query's target or name, either of which may be
 * 0. Our query that has it is given up.
 */
void query_names_yield_to_program(struct context *context, GLenum target,
                                  GLuint name);

/* Whether the program has ever begun a query on that target. */
bool query_names_program_uses(const struct context *context, GLenum target);

/* The program begins or ends a query. GL may refuse the first. */
void query_names_note_program(struct context *context, GLenum target,
                              GLuint index, bool is_active);

/* False only if the program has no active query, on any target or index. */
bool query_names_program_may_count(const struct context *context);
