/* SPDX-License-Identifier: MIT */

#include "display_lists.h"

#include <errno.h>

#include "query_names.h"

/* How deeply the layer follows display lists that call other lists. This is the
 * lowest value that GL allows for GL_MAX_LIST_NESTING, and is also Mesa's
 * value.
 */
#define MAX_NESTING 64

/* The calls in one display list that affect the layer, such as glBegin() and
 * glBeginQuery(). A list without such calls is not stored.
 */
struct list {
   size_t event_count;
   struct list_event events[];
};

struct list_compiler {
   bool executes;
   struct list_event *events;
   size_t count;
   size_t capacity;
};

void
display_lists_open(struct context *context, GLuint name, bool executes)
{
   context->open_list = name;
   if (!context->list_compiler &&
       !(context->list_compiler = calloc(1, sizeof(*context->list_compiler)))) {
      context->session->error = ENOMEM;
      return;
   }
   context->list_compiler->executes = executes;
   context->list_compiler->count = 0;
}

void
display_lists_close(struct context *context)
{
   const struct list_compiler *compiler = context->list_compiler;
   struct share_group *group = context->share_group;

   pthread_mutex_lock(&group->lock);
   id_map_remove(&group->lists, context->open_list);
   const size_t events_B =
      compiler ? compiler->count * sizeof(struct list_event) : 0;
   struct list *list = events_B ? id_map_get(&group->lists, context->open_list,
                                             sizeof(*list) + events_B)
                                : NULL;
   if (list) {
      list->event_count = compiler->count;
      memcpy(list->events, compiler->events, events_B);
   }
   pthread_mutex_unlock(&group->lock);
   context->open_list = 0;
}

static bool
is_about_primitive(const struct list_event *event)
{
   return event->type == LIST_BEGINS_PRIMITIVE ||
          event->type == LIST_ENDS_PRIMITIVE;
}

static void
record(struct context *context, const struct list_event *event)
{
   /* Of consecutive glBegin() and glEnd() events, keep only the last. It alone
    * decides whether a primitive is open afterwards.
    */
   struct list_compiler *compiler = context->list_compiler;
   if (compiler->count && is_about_primitive(event) &&
       is_about_primitive(&compiler->events[compiler->count - 1]))
      compiler->count--;

   if (compiler->count == compiler->capacity) {
      const size_t capacity = 2 * compiler->capacity + 8;
      void *grown = reallocarray(compiler->events, capacity, sizeof(*event));
      if (!grown) {
         context->session->error = ENOMEM;
         return;
      }
      compiler->events = grown;
      compiler->capacity = capacity;
   }
   compiler->events[compiler->count++] = *event;
}

static bool
read_event(struct share_group *group, GLuint name, size_t index,
           struct list_event *event)
{
   pthread_mutex_lock(&group->lock);
   const struct list *list = id_map_find(&group->lists, name);
   const bool exists = list && index < list->event_count;
   if (exists)
      *event = list->events[index];
   pthread_mutex_unlock(&group->lock);
   return exists;
}

/* Updates the layer's state as if GL had run the call that "event" describes.
 * For a call of a display list, it does so for each event recorded in that
 * list, and "depth" counts the nesting. "can_call_gl" says whether the layer
 * may make GL calls right now. It is passed down unchanged even after a
 * recorded glBegin(), because GL has not really run any of the list yet.
 */
static void
take_effect(struct context *context, const struct list_event *event,
            unsigned depth, bool can_call_gl)
{
   switch (event->type) {
   case LIST_BEGINS_PRIMITIVE:
   case LIST_ENDS_PRIMITIVE:
      context->in_primitive = event->type == LIST_BEGINS_PRIMITIVE;
      break;
   case LIST_SETS_BASE:
      context->list_base = event->name;
      break;
   case LIST_BEGINS_QUERY:
   case LIST_ENDS_QUERY:
      if (event->type == LIST_BEGINS_QUERY || !context->in_primitive)
         query_names_note_program(context, event->target, event->index,
                                  event->type == LIST_BEGINS_QUERY);
      if (can_call_gl)
         query_names_yield_to_program(context, event->target, event->name);
      break;
   case LIST_CALLS:
   case LIST_CALLS_OFFSET: {
      const GLuint name =
         event->name + (event->type == LIST_CALLS ? 0 : context->list_base);
      struct list_event inner;
      for (size_t i = 0; depth < MAX_NESTING &&
                         read_event(context->share_group, name, i, &inner);
           i++)
         take_effect(context, &inner, depth + 1, can_call_gl);
      break;
   }
   }
}

void
display_lists_happen(struct context *context, struct list_event event)
{
   const struct list_compiler *compiler =
      context->open_list ? context->list_compiler : NULL;
   if (compiler)
      record(context, &event);
   if (!context->open_list || (compiler && compiler->executes))
      take_effect(context, &event, 0,
                  !context->in_primitive && !context->is_lost);
}

void
display_lists_delete(struct context *context, GLuint first, GLsizei count)
{
   struct share_group *group = context->share_group;
   pthread_mutex_lock(&group->lock);
   for (GLsizei i = 0; i < count && group->lists.entries; i++)
      id_map_remove(&group->lists, first + i);
   pthread_mutex_unlock(&group->lock);
}

void
display_lists_clear(struct context *context)
{
   if (context->list_compiler)
      free(context->list_compiler->events);
   free(context->list_compiler);
}
