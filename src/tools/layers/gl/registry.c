/* SPDX-License-Identifier: MIT */

#include "registry.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "recorder.h"
#include "samples.h"

/* How long --stop waits for contexts in other threads. */
#define STOP_GRACE_FRAMES 16

struct entry {
   struct entry *next;
   const struct window_system *system;
   struct binding binding;
   struct context *context; /* NULL if it cannot be profiled */
   unsigned users;          /* threads that have it current, or are about to */
   bool is_destroyed;       /* it goes with its last user */
   bool may_lack_display;
};

_Thread_local struct context *current_context;
static _Thread_local struct entry *current_entry;
static _Thread_local struct entry *wanted_entry;

/* Recursive, since a driver may close a display while we bind a context. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct entry *entries;

/* Runs when a thread ends or calls exit(), ahead of the handlers with which
 * the driver shuts down.
 */
int __cxa_thread_atexit_impl(void (*handler)(void *), void *data, void *dso);
extern void *__dso_handle;

static struct entry *
find_entry(const struct window_system *system, void *handle)
{
   struct entry *entry = entries;
   while (entry && (entry->system != system ||
                    entry->binding.context != handle || entry->is_destroyed))
      entry = entry->next;
   return entry;
}

static void
remove_entry(struct entry *entry)
{
   struct entry **link = &entries;
   while (*link != entry)
      link = &(*link)->next;
   *link = entry->next;

   if (entry->context)
      recorder_destroy(entry->context);
   free(entry);
}

static void
release(struct entry *entry)
{
   if (entry && --entry->users == 0 && entry->is_destroyed)
      remove_entry(entry);
}

/* Runs a step in a context, which is borrowed if no thread has it. */
static void
run_in_context(struct entry *entry, void (*step)(struct context *))
{
   const bool is_elsewhere = entry != current_entry && entry->users;
   if (!entry->context || is_elsewhere || !recorder_has_rows(entry->context))
      return;

   if (entry == current_entry) {
      if (context_if_idle())
         step(entry->context);
      return;
   }

   /* A thread cannot hold contexts of GLX and EGL at once. */
   const struct window_system *system = entry->system;
   if (current_entry && current_entry->system != system)
      return;

   const struct binding own = system->current();
   const struct binding borrowed = {.display = entry->binding.display,
                                    .context = entry->binding.context};
   if (!system->bind(&borrowed))
      return;
   step(entry->context);
   system->bind(own.context ? &own
                            : &(struct binding){.display = borrowed.display});
}

static void
finish_thread(void *unused)
{
   pthread_mutex_lock(&lock);
   if (current_entry && !current_entry->may_lack_display)
      run_in_context(current_entry, recorder_finish);

   /* The main thread goes on, into the handlers of exit(). */
   if (gettid() != getpid()) {
      release(current_entry);
      current_entry = NULL;
      current_context = NULL;
   }
   pthread_mutex_unlock(&lock);
}

static void
finish_process(void)
{
   pthread_mutex_lock(&lock);
   for (struct entry *entry = entries; entry; entry = entry->next) {
      if (!entry->may_lack_display)
         run_in_context(entry, recorder_finish);
   }
   pthread_mutex_unlock(&lock);
}

/* The parent's contexts are not the child's to finish. */
static void
forget_after_fork(void)
{
   lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
   entries = current_entry = NULL;
   current_context = NULL;
}

static void
watch_for_the_end(void)
{
   static _Thread_local bool watching_thread;
   static bool watching_process;

   if (!watching_thread)
      __cxa_thread_atexit_impl(finish_thread, NULL, &__dso_handle);
   if (!watching_process) {
      atexit(finish_process);
      pthread_atfork(NULL, NULL, forget_after_fork);
   }
   watching_thread = watching_process = true;
}

void
registry_before_bind(const struct window_system *system, void *handle)
{
   if (!session_get())
      return;

   pthread_mutex_lock(&lock);
   if (current_entry && current_entry->is_destroyed)
      run_in_context(current_entry, recorder_finish);

   /* Keeps other threads from borrowing it. */
   wanted_entry = find_entry(system, handle);
   if (wanted_entry)
      wanted_entry->users++;
   pthread_mutex_unlock(&lock);
}

static struct entry *
entry_for(const struct window_system *system, const struct binding *binding)
{
   /* A context outlives its destruction while it is current, but not its
    * display: then the same handle is a new context.
    */
   if (current_entry && current_entry->binding.context == binding->context &&
       !(current_entry->is_destroyed && current_entry->may_lack_display))
      return current_entry;

   struct entry *entry = find_entry(system, binding->context);
   if (entry || !(entry = malloc(sizeof(*entry))))
      return entry;

   *entry = (struct entry){
      .next = entries,
      .system = system,
      .binding = *binding,
      .context = recorder_create(system->load),
   };
   entries = entry;
   return entry;
}

void
registry_after_bind(const struct window_system *system)
{
   if (!session_get())
      return;

   const struct binding binding = system->current();
   pthread_mutex_lock(&lock);

   struct entry *entry = NULL;
   if (binding.context) {
      entry = entry_for(system, &binding);
      watch_for_the_end();
   } else if (current_entry && current_entry->system != system) {
      entry = current_entry;
   }

   if (entry) {
      entry->users++;
      entry->may_lack_display = false;
      if (binding.context && entry->context) {
         entry->context->drawable_changed |=
            binding.draw.id != entry->binding.draw.id;
         entry->binding = binding;
      }
   }
   release(wanted_entry);
   release(current_entry);
   wanted_entry = NULL;
   current_entry = entry;
   current_context = entry ? entry->context : NULL;
   pthread_mutex_unlock(&lock);
}

void
registry_after_failed_bind(void)
{
   pthread_mutex_lock(&lock);
   release(wanted_entry);
   wanted_entry = NULL;
   pthread_mutex_unlock(&lock);
}

void
registry_before_destroy(const struct window_system *system, void *display,
                        void *handle)
{
   pthread_mutex_lock(&lock);
   for (struct entry *entry = entries, *next; entry; entry = next) {
      next = entry->next;
      if (entry->system != system ||
          (handle ? entry->binding.context != handle
                  : entry->binding.display != display))
         continue;

      run_in_context(entry, recorder_finish);
      entry->is_destroyed = true;
      entry->may_lack_display = !handle;
      if (!entry->users)
         remove_entry(entry);
   }
   pthread_mutex_unlock(&lock);
}

static void
drain_ended_rows(struct context *context)
{
   samples_drain(context, 0);
}

void
registry_before_disconnect(const struct window_system *system)
{
   pthread_mutex_lock(&lock);
   for (struct entry *entry = entries; entry; entry = entry->next) {
      if (entry->system != system || entry->may_lack_display)
         continue;

      /* The frame stays open: the display may be another. */
      run_in_context(entry, drain_ended_rows);
      entry->may_lack_display = true;
   }
   pthread_mutex_unlock(&lock);
}

struct swap
registry_before_swap(enum spool_frame_end call)
{
   struct context *context = context_if_idle();
   if (!context || context->session->options.frame_end != call)
      return (struct swap){0};

   const struct swap swap = {context, recorder_before_swap(context)};
   context->in_call = true;
   return swap;
}

static void
stop_when_complete(const struct spool_session *session)
{
   finish_process();
   const uint64_t frames_past =
      session->frames_ended - session->options.last_frame;
   if ((session->open_frames || session->unread_rows) &&
       frames_past <= STOP_GRACE_FRAMES)
      return;

   /* Not exit(): its handlers would run under the feet of other threads. */
   fflush(stdout);
   _exit(EXIT_SUCCESS);
}

void
registry_after_swap(struct swap swap)
{
   struct context *context = swap.context;
   if (!context)
      return;

   context->in_call = false;
   recorder_after_swap(context, swap.frame_row);
   if (current_entry->may_lack_display && !current_entry->is_destroyed)
      current_entry->may_lack_display = false;

   if (context->session->options.stop_after_last_frame &&
       recorder_is_past_last_frame(context))
      stop_when_complete(context->session);
}
