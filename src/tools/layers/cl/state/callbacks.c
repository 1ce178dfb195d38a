/* SPDX-License-Identifier: MIT */

#include "callbacks.h"

#include <stdlib.h>

struct callback {
   event_callback function;
   void *data;
   cl_event event;
   struct callback *next_running;
};

/* The callbacks that are running now. The layer's lock protects the list, but
 * checking whether it is empty needs no lock.
 */
static _Atomic(struct callback *) running;

bool
callback_is_running(cl_event event)
{
   if (!running)
      return false;

   layer_lock();
   const struct callback *each = running;
   while (each && each->event != event)
      each = each->next_running;
   layer_unlock();
   return each != NULL;
}

void
callbacks_forget(void)
{
   running = NULL;
}

/* Removes the callback from the list of those that are running. The caller
 * holds layer_lock().
 */
static void
unlist(const struct callback *callback)
{
   if (running == callback)
      running = callback->next_running;
   for (struct callback *each = running; each; each = each->next_running) {
      if (each->next_running == callback)
         each->next_running = callback->next_running;
   }
}

static void CL_CALLBACK
run_callback(cl_event event, cl_int status, void *data)
{
   struct callback *callback = data;
   layer_lock();
   callback->next_running = running;
   running = callback;
   layer_unlock();

   callback->function(event, status, callback->data);

   layer_lock();
   unlist(callback);
   layer_unlock();
   free(callback);
}

cl_int
callbacks_set(cl_event event, cl_int status, event_callback function,
              void *data)
{
   struct callback *callback = function ? malloc(sizeof(*callback)) : NULL;
   if (!callback)
      return next.clSetEventCallback(event, status, function, data);

   *callback = (struct callback){function, data, event, NULL};
   const cl_int result =
      next.clSetEventCallback(event, status, run_callback, callback);
   if (result != CL_SUCCESS)
      free(callback);
   return result;
}
