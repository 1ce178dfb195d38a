/* SPDX-License-Identifier: MIT */

#include "numbers.h"

#include "capture/session.h"
#include "registry.h"

static struct trace_list ends = {.name = TRACE_LIST_TERMINATORS};

/* During the replay of an apitrace file, the calls are numbered in the order in
 * which they are played. This is the number after that of the last call that
 * the layer saw. If the call with this number is glFrameTerminatorGREMEDY(),
 * which the player never makes, the layer has to end the frame itself.
 */
static uint32_t next_position;

/* Ends a frame for each glFrameTerminatorGREMEDY() in the replayed apitrace
 * file that comes before "position" in playing order. apitrace's player treats
 * that function as the end of a frame but never calls it, so no hook sees it.
 */
static void
end_frames_before(uint32_t position)
{
   while (trace_list_next_position(&ends) < position) {
      const struct swap swap =
         frame_tracker_before_swap(SPOOL_END_SWAP, 0, trace_list_next(&ends));
      registry_after_swap(&swap);
   }
}

void
numbers_end_due_frames(void)
{
   if (!current_context || !current_context->session->options.is_replay)
      return;
   while (trace_list_next_position(&ends) == next_position)
      end_frames_before(++next_position);
}

static void
end_last_frames(void *unused)
{
   numbers_end_due_frames();
}

uint64_t
numbers_next_call(struct trace_list *list, bool is_work)
{
   const struct trace_item *item = trace_list_next_call(list, is_work);
   if (!item)
      return SPOOL_NO_CALL_NUMBER;

   /* The code below ends the frames that the replayed file marks as ending
    * before this call. That misses any frame that ends after the last
    * intercepted call, and apitrace's player exits without unbinding its
    * context. So register a thread destructor to end those frames. Destructors
    * run in reverse order of registration, so this one runs before the one in
    * registry.c that reads the last query results.
    */
   static _Thread_local bool is_watching_thread;
   if (!is_watching_thread && current_context) {
      is_watching_thread = true;
      __cxa_thread_atexit_impl(end_last_frames, NULL, &ends);
   }

   end_frames_before(item->position);
   next_position = item->position + 1;
   return item->value;
}
