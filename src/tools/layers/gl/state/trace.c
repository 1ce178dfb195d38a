/* SPDX-License-Identifier: MIT */

#include "trace.h"

#include <pthread.h>
#include <string.h>

#include "capture/session.h"

static const struct trace_index *trace_index;

static void
map_index(void)
{
   size_t size_B;
   if (session_get() && session_get()->options.is_replay)
      trace_index = session_map(TRACE_INDEX_FILE, &size_B);
}

static bool
has_index(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   pthread_once(&once, map_index);
   return trace_index;
}

static void
find_list(struct trace_list *list)
{
   const uint64_t list_count = has_index() ? trace_index->list_count : 0;
   for (uint64_t i = 0; i < list_count; i++) {
      const struct trace_list_place *place = &trace_index->lists[i];
      if (strcmp(place->name, list->name) == 0) {
         list->items =
            (const void *)((const char *)trace_index + place->offset_B);
         list->left = place->count;
      }
   }
   list->is_found = true;
}

static const struct trace_item *
take_item(struct trace_list *list)
{
   if (!list->is_found)
      find_list(list);
   if (!list->left)
      return NULL;

   list->left--;
   return list->items++;
}

uint64_t
trace_list_next(struct trace_list *list)
{
   const struct trace_item *item = take_item(list);
   return item ? item->value : SPOOL_NO_CALL_NUMBER;
}

uint32_t
trace_list_next_position(struct trace_list *list)
{
   if (!list->is_found)
      find_list(list);
   return list->left ? list->items->position : UINT32_MAX;
}

const struct trace_item *
trace_list_next_call(struct trace_list *list, bool is_work)
{
   /* apitrace's player skips some calls, such as those made without a context,
    * and their items must be discarded. last_work_position is the position, in
    * playing order, of the latest draw that was played, whichever function's
    * list it was in. An item with a lower position should have been played
    * before that draw, so the player must have skipped it.
    */
   static uint32_t last_work_position;
   const struct trace_item *item;
   do
      item = take_item(list);
   while (item && item->position < last_work_position);

   if (item && is_work)
      last_work_position = item->position;
   return item;
}
