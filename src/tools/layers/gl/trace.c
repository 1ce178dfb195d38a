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
   list->is_found = true;
   for (uint64_t i = 0; i < trace_index->list_count; i++) {
      const struct trace_list_place *place = &trace_index->lists[i];
      if (strcmp(place->name, list->name) == 0) {
         list->items =
            (const uint64_t *)((const char *)trace_index + place->offset_B);
         list->left = place->count;
      }
   }
}

uint64_t
trace_list_next(struct trace_list *list)
{
   if (!has_index())
      return SPOOL_NO_CALL_NUMBER;
   if (!list->is_found)
      find_list(list);
   if (!list->left)
      return SPOOL_NO_CALL_NUMBER;

   list->left--;
   return *list->items++;
}

uint64_t
trace_list_next_call(struct trace_list *list, bool is_work)
{
   /* The player skips a few calls, such as those without a context. What lies
    * before the last draw that it played was skipped.
    */
   static uint64_t last_work;
   uint64_t number;
   do
      number = trace_list_next(list);
   while (number < last_work);

   if (is_work && number != SPOOL_NO_CALL_NUMBER)
      last_work = number;
   return number;
}
