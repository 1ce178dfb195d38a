/* SPDX-License-Identifier: MIT */

#include "query_names.h"

struct owner {
   GLuint name;
   struct query *query;
};

struct query_names {
   struct name_map owners;
};

GLuint
query_issue(struct context *context, struct query *query)
{
   if (!query->name) {
      context->gl.GenQueries(1, &query->name);
      if (!context->query_names)
         context->query_names = calloc(1, sizeof(*context->query_names));

      struct owner *owner = context->query_names
                               ? name_map_get(&context->query_names->owners,
                                              query->name, sizeof(*owner))
                               : NULL;
      if (owner)
         owner->query = query;
   }
   query->is_issued = true;
   query->was_taken = false;
   return query->name;
}

static struct owner *
find_owner(const struct context *context, GLuint name)
{
   return context->query_names
             ? name_map_find(&context->query_names->owners, name)
             : NULL;
}

bool
query_names_has(const struct context *context, GLuint name)
{
   return find_owner(context, name);
}

static void
delete_object(struct context *context, struct query *query)
{
   context->gl.DeleteQueries(1, &query->name);
   if (context->query_names)
      name_map_remove(&context->query_names->owners, query->name);
   query->name = 0;
}

void
query_cancel(struct context *context, struct query *query)
{
   /* glEndQuery() would go into the open list. A deletion never does, and Mesa
    * ends the query with it.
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
   const struct owner *owner = find_owner(context, name);
   if (!owner)
      return;

   struct query *query = owner->query;
   query_cancel(context, query);
   if (query->name)
      delete_object(context, query);
}

void
query_names_clear(struct context *context)
{
   if (context->query_names)
      name_map_clear(&context->query_names->owners);
   free(context->query_names);
}
