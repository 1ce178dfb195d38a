/* SPDX-License-Identifier: MIT */

#include "registry.h"

#include <pthread.h>
#include <unistd.h>

#include "capture/workers.h"
#include "layers/gl/state/rows.h"
#include "last_rows.h"
#include "lifetime.h"

struct entry {
   struct entry *next;
   const struct window_system *system;
   void *display;
   void *handle;
   struct share_group *share_group;
   /* The layer's state for the GL context. It is NULL until the context is
    * first made current, or if it cannot be profiled.
    */
   struct context *context;
   bool was_bound;

   /* The number of threads that have this GL context current, are about to make
    * it current, or are working on it in visit_entries(). The entry is not
    * freed while this is nonzero. The layer binds the context in a helper
    * thread, to read its remaining query results, only if the thread that wants
    * them is the only user.
    */
   unsigned users;

   bool is_destroyed; /* the entry is freed when "users" drops to 0 */
   bool may_lack_display;
   bool is_borrowed;
   _Atomic bool is_wanted;
};

static _Thread_local struct entry *current_entry;
static _Thread_local struct entry *wanted_entry;
static _Thread_local int display_locks;

/* Protects `entries`, the list of the program's GL contexts. Never hold it
 * during a call into the driver, or while waiting for the GPU's results.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t was_given_back = PTHREAD_COND_INITIALIZER;
static struct entry *entries;

static struct entry *
find_entry(const struct window_system *system, void *handle)
{
   struct entry *entry = entries;
   while (entry && (entry->system != system || entry->handle != handle ||
                    entry->is_destroyed))
      entry = entry->next;
   return entry;
}

static struct entry *
add_entry(const struct window_system *system, void *display, void *handle,
          const struct entry *shared)
{
   struct entry *entry = calloc(1, sizeof(*entry));
   if (!entry)
      return NULL;

   entry->next = entries;
   entry->system = system;
   entry->display = display;
   entry->handle = handle;
   entry->share_group = share_group_join(shared ? shared->share_group : NULL);
   entries = entry;
   return entry;
}

static void
release(struct entry *entry)
{
   if (!entry || --entry->users || !entry->is_destroyed)
      return;

   struct entry **link = &entries;
   while (*link != entry)
      link = &(*link)->next;
   *link = entry->next;

   if (entry->context)
      context_destroy(entry->context);
   share_group_leave(entry->share_group);
   free(entry);
}

/* Waits for the results of the layer's outstanding queries in this GL context,
 * and writes them to the output file. It does so only if the context is current
 * in this thread, or if a helper thread can make it current. If "ends_frame" is
 * set, the context's frame in progress is ended first and written too. The
 * caller must be counted in entry::users and must hold "lock", which is
 * released during the wait.
 */
static void
read_last_rows(struct entry *entry, bool ends_frame)
{
   const bool is_own = entry == current_entry;
   const bool is_free = entry->users == 1 && !display_locks;
   if (!entry->context || entry->may_lack_display || !(is_own || is_free) ||
       !frame_tracker_has_rows(entry->context))
      return;

   entry->is_borrowed = !is_own;
   entry->is_wanted = false;
   const struct last_rows job = {entry->context, ends_frame, &entry->is_wanted};
   pthread_mutex_unlock(&lock);

   if (is_own)
      last_rows_read(&job);
   else
      last_rows_read_borrowed(&job);

   pthread_mutex_lock(&lock);
   entry->is_borrowed = false;
   pthread_cond_broadcast(&was_given_back);
}

/* The layer may have made this GL context current in a helper thread, to read
 * its remaining query results (is_borrowed). If so, this tells that thread to
 * stop, and waits until it has released the context. The caller holds "lock".
 */
static void
wait_for_return(struct entry *entry)
{
   while (entry->is_borrowed) {
      entry->is_wanted = true;
      pthread_cond_wait(&was_given_back, &lock);
   }
}

/* Selects some of the program's GL contexts by window system, display and
 * handle. A NULL member matches every context.
 */
struct selection {
   const struct window_system *system;
   void *display;
   void *handle;
};

static bool
is_selected(const struct entry *entry, const struct selection *selection)
{
   return (!selection->system || entry->system == selection->system) &&
          (!selection->display || entry->display == selection->display) &&
          (!selection->handle ||
           (entry->handle == selection->handle && !entry->is_destroyed));
}

/* Calls "visit", with "lock" held, for each GL context that matches the
 * selection. The context's entry cannot be freed meanwhile, so "visit" may
 * release the lock temporarily.
 */
static void
visit_entries(const struct selection *selection,
              void (*visit)(struct entry *, const struct selection *))
{
   pthread_mutex_lock(&lock);
   for (struct entry *entry = entries, *next; entry; entry = next) {
      entry->users++;
      if (is_selected(entry, selection)) {
         wait_for_return(entry);
         visit(entry, selection);
      }
      next = entry->next;
      release(entry);
   }
   pthread_mutex_unlock(&lock);
}

static void
finish_entry(struct entry *entry, const struct selection *selection)
{
   read_last_rows(entry, true);
}

static void
finish_process(void)
{
   const enum route outer = current_route;
   current_route = ROUTE_LOOKUP;
   visit_entries(&(struct selection){0}, finish_entry);
   current_route = outer;
}

static void
finish_thread(void *unused)
{
   /* When the main thread ends, the process is exiting. Read the remaining
    * query results of all contexts now. Leaving that to the layer's atexit()
    * handler could be too late, because the driver's own handlers may run
    * first.
    */
   if (gettid() == getpid()) {
      finish_process();
      return;
   }

   pthread_mutex_lock(&lock);
   if (current_entry)
      read_last_rows(current_entry, true);
   release(current_entry);
   current_entry = NULL;
   current_context = NULL;
   pthread_mutex_unlock(&lock);
}

/* Forgets all contexts in the child after a fork(), so that the child does not
 * try to read its parent's query results when it exits.
 */
static void
forget_after_fork(void)
{
   lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
   entries = current_entry = NULL;
   current_context = NULL;
}

static void
watch_process(void)
{
   atexit(finish_process);
   pthread_atfork(NULL, NULL, forget_after_fork);
}

static void
watch_for_the_end(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   static _Thread_local bool is_watching_thread;

   pthread_once(&once, watch_process);
   if (!is_watching_thread)
      __cxa_thread_atexit_impl(finish_thread, NULL, &lock);
   is_watching_thread = true;
}

void
registry_after_create(const struct window_system *system, void *display,
                      void *handle, void *shared)
{
   if (!handle || !session_get())
      return;

   pthread_mutex_lock(&lock);
   add_entry(system, display, handle,
             shared ? find_entry(system, shared) : NULL);
   pthread_mutex_unlock(&lock);
}

void
registry_before_bind(const struct window_system *system, void *handle)
{
   if (!session_get())
      return;
   if (current_context && current_entry->handle != handle) {
      rows_pause(current_context);
      frame_clock_leave(&current_context->frame_clock);
   }

   pthread_mutex_lock(&lock);
   if (current_entry && current_entry->is_destroyed &&
       current_entry->handle != handle)
      read_last_rows(current_entry, true);

   /* Count this thread as a user of the context that it is about to bind.
    * Otherwise the layer could meanwhile make that context current in another
    * thread, to read its remaining query results, and the program's call would
    * fail.
    */
   wanted_entry = handle ? find_entry(system, handle) : NULL;
   if (wanted_entry) {
      wanted_entry->users++;
      wait_for_return(wanted_entry);
   }
   pthread_mutex_unlock(&lock);
}

static struct entry *
entry_for(const struct window_system *system, const struct binding *binding)
{
   struct entry *entry = find_entry(system, binding->context);
   if (entry)
      return entry;

   /* A context that was destroyed while current remains usable until it is
    * unbound, but find_entry() skips it.
    */
   if (current_entry && current_entry->handle == binding->context &&
       !current_entry->may_lack_display)
      return current_entry;
   return add_entry(system, binding->display, binding->context, NULL);
}

void
registry_after_bind(const struct window_system *system)
{
   if (!session_get())
      return;

   const struct binding binding = system->current();
   pthread_mutex_lock(&lock);
   struct entry *entry = NULL;
   if (binding.context)
      entry = entry_for(system, &binding);
   else if (current_entry && current_entry->system != system)
      entry = current_entry;

   if (entry) {
      entry->users++;
      entry->may_lack_display &= !binding.context;
   }
   release(wanted_entry);
   release(current_entry);
   wanted_entry = NULL;
   current_entry = entry;
   pthread_mutex_unlock(&lock);

   /* Create the layer's state for a context that is bound for the first time.
    * This needs no lock: this thread is counted in entry->users, which keeps
    * other threads from freeing or binding the context.
    */
   if (entry && !entry->was_bound && entry->share_group) {
      entry->was_bound = true;
      if (current_context)
         workers_leave_program();
      entry->context = context_create(system, entry->share_group);
      thread_time_leave_profiler();
   }
   current_context = entry ? entry->context : NULL;
   if (binding.context && current_context) {
      frame_clock_enter(&current_context->frame_clock, current_context->swaps);
      current_context->drawable_changed |=
         binding.draw.id != current_context->binding.draw.id;
      current_context->binding = binding;
      watch_for_the_end();
   }
}

void
registry_after_failed_bind(void)
{
   pthread_mutex_lock(&lock);
   release(wanted_entry);
   wanted_entry = NULL;
   pthread_mutex_unlock(&lock);
}

static void
destroy_entry(struct entry *entry, const struct selection *selection)
{
   read_last_rows(entry, true);
   entry->is_destroyed = true;
   entry->may_lack_display |= !selection->handle;
}

void
registry_before_destroy(const struct window_system *system, void *display,
                        void *handle)
{
   visit_entries(&(struct selection){system, handle ? NULL : display, handle},
                 destroy_entry);
}

static void
disconnect_entry(struct entry *entry, const struct selection *selection)
{
   /* Read the outstanding results, but do not end the context's current frame,
    * because the display that is closing may not be this context's.
    */
   read_last_rows(entry, false);
   entry->may_lack_display = true;
}

void
registry_before_disconnect(const struct window_system *system)
{
   visit_entries(&(struct selection){.system = system}, disconnect_entry);
}

void
registry_count_display_lock(int change)
{
   display_locks += change;
}

void
registry_after_swap(const struct swap *swap)
{
   if (!swap->context)
      return;

   frame_tracker_after_swap(swap);
   if (current_entry->may_lack_display && !current_entry->is_destroyed)
      current_entry->may_lack_display = false;

   struct spool_session *session = swap->context->session;
   if (session->options.stop_after_last_frame && session_is_over(session)) {
      finish_process();
      session_stop_when_complete(session);
   } else {
      last_rows_reset_deadline();
   }
}
