/* SPDX-License-Identifier: MIT */

#include "query_names.h"

/* Creates the query's GL object. This is not inlined, to keep query_issue()
 * small: a query is created once, but issued many times.
 */
static __attribute__((noinline)) void
make_object(struct context *context, struct query *query)
{
   context->gl.GenQueries(1, &query->name);
   struct query **owner =
      id_map_get(&context->query_names, query->name, sizeof(struct query *));
   if (owner)
      *owner = query;
}

GLuint
query_issue(struct context *context, struct query *query)
{
   if (!query->name)
      make_object(context, query);
   query->is_issued = true;
   query->was_taken = false;
   return query->name;
}

static void
delete_object(struct context *context, struct query *query)
{
   context->gl.DeleteQueries(1, &query->name);
   id_map_remove(&context->query_names, query->name);
   query->name = 0;
}

/* Discards a query's result, and ends the query if it is active. */
static void
query_cancel(struct context *context, struct query *query)
{
   /* End the query if it is active. While the program is compiling a display
    * list, glEndQuery() would be recorded in that list instead of being run. So
    * delete the query instead: glDeleteQueries() is never recorded, and on Mesa
    * it also ends the query.
    */
   if (query->active_target && context->open_list)
      delete_object(context, query);
   else if (query->active_target)
      context->gl.EndQuery(query->active_target);

   query->was_taken |= query->is_issued;
   query->active_target = GL_NONE;
   query->is_issued = false;
}

void
query_names_yield(struct context *context, GLuint name)
{
   struct query *const *owner = id_map_find(&context->query_names, name);
   if (!owner)
      return;

   struct query *query = *owner;
   query_cancel(context, query);
   if (query->name)
      delete_object(context, query);
}

/* Returns the target's index in context::query_targets, or query_target_count
 * if it is not there.
 */
static unsigned
find_target(const struct context *context, GLenum target)
{
   unsigned i = 0;
   while (i < context->query_target_count &&
          context->query_targets[i].target != target)
      i++;
   return i;
}

bool
query_names_program_uses(const struct context *context, GLenum target)
{
   return find_target(context, target) < context->query_target_count;
}

void
query_names_note_program(struct context *context, GLenum target, GLuint index,
                         bool is_active)
{
   const unsigned i = find_target(context, target);
   if (!target || i == MAX_QUERY_TARGETS || index >= 32)
      return;

   struct query_target *known = &context->query_targets[i];
   context->query_target_count += i == context->query_target_count;
   known->target = target;
   known->active_indices &= ~(1u << index);
   known->active_indices |= (uint32_t)is_active << index;
}

bool
query_names_program_may_count(const struct context *context)
{
   for (unsigned i = 0; i < context->query_target_count; i++) {
      if (context->query_targets[i].active_indices)
         return true;
   }
   return context->query_target_count == MAX_QUERY_TARGETS;
}

void
query_names_yield_to_program(struct context *context, GLenum target,
                             GLuint name)
{
   for (unsigned i = 0; target && i < MAX_OWN_QUERIES; i++) {
      struct query *query = context->active_queries[i];
      if (query && query->active_target == target)
         query_cancel(context, query);
   }
   query_names_yield(context, name);
}
