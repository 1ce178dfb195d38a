/* SPDX-License-Identifier: MIT */

#include "debug_groups.h"

/* The most debug groups and EXT_debug_marker markers that the layer tracks at
 * once. It needs its own limit, because GL has none for markers and a program
 * may never pop them.
 */
#define MAX_GROUPS 256

struct debug_groups {
   unsigned count;

   /* The number of open EXT_debug_marker markers that were not stored in
    * "open", because too many were already there. They are the innermost ones,
    * so the next this many marker pops must be ignored.
    */
   uint64_t markers_left_out;

   GLint depth; /* GL_DEBUG_GROUP_STACK_DEPTH, not counting the default group */
   struct group {
      bool is_marker;
      char *name;
   } open[MAX_GROUPS];
};

static void
update_path(struct context *context)
{
   const struct debug_groups *groups = context->debug_groups;
   char path[SPOOL_MAX_TEXT_B];
   char *end = path, *const limit = path + sizeof(path) - 1;
   for (unsigned i = 0; i < groups->count && end < limit; i++) {
      if (end > path)
         *end++ = '/';
      end = mempcpy(end, groups->open[i].name,
                    strnlen(groups->open[i].name, limit - end));
   }
   *end = '\0';
   text_replace(&context->group, text_new(path));
}

/* Returns whether GL accepted the push or pop of a debug group or marker that
 * the program has just made. GL rejects an invalid source, an overlong name,
 * and a full or empty stack. All of those leave the depth of the group stack
 * unchanged, so this compares the depth with its previous value. A marker has
 * no such check, and is assumed to be accepted.
 */
static bool
was_accepted(struct context *context, bool is_marker)
{
   if (context->in_primitive || context->is_lost)
      return false;
   if (is_marker || !context->gl.has_debug_groups)
      return is_marker;

   const GLint before = context->debug_groups->depth;
   context->debug_groups->depth =
      gl_integer(&context->gl, GL_DEBUG_GROUP_STACK_DEPTH) - 1;
   return context->debug_groups->depth != before;
}

void
debug_groups_push(struct context *context, bool is_marker, const char *name,
                  size_t length)
{
   if (!context->debug_groups)
      context->debug_groups = calloc(1, sizeof(*context->debug_groups));
   struct debug_groups *groups = context->debug_groups;
   if (!groups || !was_accepted(context, is_marker))
      return;

   if (is_marker &&
       (groups->markers_left_out || groups->count >= MAX_GROUPS / 2)) {
      groups->markers_left_out++;
      return;
   }

   char *copy =
      groups->count < MAX_GROUPS
         ? strndup(name ? name : "",
                   length < SPOOL_MAX_TEXT_B ? length : SPOOL_MAX_TEXT_B)
         : NULL;
   if (copy) {
      groups->open[groups->count++] = (struct group){is_marker, copy};
      update_path(context);
   }
}

void
debug_groups_pop(struct context *context, bool is_marker)
{
   struct debug_groups *groups = context->debug_groups;
   if (!groups || !was_accepted(context, is_marker))
      return;
   if (is_marker && groups->markers_left_out) {
      groups->markers_left_out--;
      return;
   }

   for (unsigned i = groups->count; i-- > 0;) {
      struct group *group = &groups->open[i];
      if (group->is_marker == is_marker) {
         free(group->name);
         memmove(group, group + 1, (--groups->count - i) * sizeof(*group));
         update_path(context);
         return;
      }
   }
}

void
debug_groups_clear(struct context *context)
{
   struct debug_groups *groups = context->debug_groups;
   while (groups && groups->count)
      free(groups->open[--groups->count].name);
   free(groups);
   text_replace(&context->group, NULL);
}
