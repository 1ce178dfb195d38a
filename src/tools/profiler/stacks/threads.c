/* SPDX-License-Identifier: MIT */

#include "threads.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "capture/clock.h"
#include "waits.h"

/* How much of a blocked thread's stack is copied. Most stacks fit in
 * FIRST_COPY_B. If one does not, it is copied again with eight times the size,
 * up to LAST_COPY_B.
 */
#define FIRST_COPY_B (8 << 10)
#define LAST_COPY_B  (512 << 10)

/* These constants make idle threads cheap to watch. The profiler polls each
 * thread's state in /proc every few milliseconds. A thread that has not run for
 * IDLE_READINGS polls counts as idle, and is skipped in some polls until it
 * runs again. Each poll reads only about IDLE_THREADS_A_POLL idle threads of a
 * process, but every thread is read at least once in MAX_IDLE_PERIOD polls.
 */
#define IDLE_READINGS       64
#define IDLE_THREADS_A_POLL 8
#define MAX_IDLE_PERIOD     32

#define NAME_PERIOD_READINGS 128

struct sampled_thread {
   struct sampled_process *process;
   pid_t id; /* in our PID namespace */
   int64_t index;
   struct raw_thread *raw;
   int schedstat_fd, syscall_fd;
   struct timeline timeline;
   unsigned active_readings, idle_polls;

   /* `has_ended` is set when the thread is seen to have ended, and
    * `can_be_removed` at the next poll of /proc. The delay leaves time to
    * collect the thread's last stack sample.
    */
   bool has_ended, can_be_removed;
};

static int
open_file(const struct sampled_thread *thread, const char *name)
{
   char path[64];
   snprintf(path, sizeof(path), "%d/%s", thread->id, name);
   DIR *tasks = thread->process->tasks;
   return tasks ? openat(dirfd(tasks), path, O_RDONLY | O_CLOEXEC) : -1;
}

static bool
read_text(int fd, char *text, size_t size_B)
{
   const ssize_t read_B = pread(fd, text, size_B - 1, 0);
   text[MAX(read_B, 0)] = '\0';
   return read_B > 0;
}

static bool
read_file(const struct sampled_thread *thread, const char *name, char *text,
          size_t size_B)
{
   const int fd = open_file(thread, name);
   const bool is_read = read_text(fd, text, size_B);
   if (fd >= 0)
      close(fd);
   return is_read;
}

/* Returns the thread's state as the letter that ps(1) shows, or 0 if the thread
 * is gone.
 */
static char
read_state(const struct sampled_thread *thread)
{
   char text[128];
   const char *end =
      read_file(thread, "stat", text, sizeof(text)) ? strrchr(text, ')') : NULL;
   return end && end[1] ? end[2] : '\0';
}

static void
read_name(const struct sampled_thread *thread)
{
   char text[sizeof(thread->raw->name) + 1];
   if (read_file(thread, "comm", text, sizeof(text))) {
      *strchrnul(text, '\n') = '\0';
      if (thread->id == thread->process->id && thread->raw->name[0] &&
          strcmp(text, thread->raw->name) != 0)
         process_note_new_name(thread->process);
      g_strlcpy(thread->raw->name, text, sizeof(thread->raw->name));
   }
}

/* Returns the id in the innermost PID namespace, which is the last number on
 * the line `name` of the text of /proc/PID/status. Returns `otherwise` if that
 * line is missing.
 */
static pid_t
inner_id(const char *status, const char *name, pid_t otherwise)
{
   const char *line = strstr(status, name);
   const char *end = line ? strchr(line + 1, '\n') : NULL;
   const char *last = end ? memrchr(line, '\t', end - line) : NULL;
   return last ? (pid_t)strtol(last, NULL, 10) : otherwise;
}

static void
keep_sample(const struct sample *sample, void *data)
{
   const struct sampled_thread *thread = data;
   struct sample kept = *sample;
   kept.thread = thread->index;
   sample_store_add(thread->process->raw->samples, &kept);
   if (sample->state == THREAD_RUNNING) {
      thread->raw->running_ns += sample->duration_ns;
      if (sample->stack == NONE)
         thread->raw->running_without_stack_ns += sample->duration_ns;
   }
}

/* Converts a time to one that counts from the start of the run. The result is
 * at least 1, because struct timeline uses 0 to mean "not set".
 */
static int64_t
time_in_run_ns(const struct sampled_process *process, uint64_t time_ns)
{
   return MAX((int64_t)(time_ns - process->raw->zero_ns), 1);
}

static struct sampled_thread *
add_thread(struct sampled_process *process, pid_t id)
{
   GPtrArray *all = process->raw->threads;
   struct sampled_thread *thread = g_new(struct sampled_thread, 1);
   *thread = (struct sampled_thread){process, id, all->len,
                                     list_add(all, (struct raw_thread){0})};
   thread->schedstat_fd = open_file(thread, "schedstat");
   thread->syscall_fd = open_file(thread, "syscall");
   timeline_init(&thread->timeline, keep_sample, thread);
   g_hash_table_insert(process->threads, GINT_TO_POINTER(id), thread);

   char status[4096];
   read_file(thread, "status", status, sizeof(status));
   thread->raw->id = inner_id(status, "\nNSpid:", id);
   thread->raw->process = inner_id(status, "\nNStgid:", process->id);
   read_name(thread);
   return thread;
}

static gboolean
remove_thread(void *id, void *data, void *even_if_alive)
{
   struct sampled_thread *thread = data;
   if (!thread->can_be_removed && !even_if_alive)
      return false;

   read_name(thread);
   thread->raw->has_no_ring = !process_has_ring(thread->process);
   if (!thread->raw->has_no_ring)
      thread->raw->obstacles = thread->process->ring->obstacles;
   timeline_finish(&thread->timeline);
   timeline_clear(&thread->timeline);
   sample_store_end_thread(thread->process->raw->samples, thread->index);
   if (thread->schedstat_fd >= 0)
      close(thread->schedstat_fd);
   if (thread->syscall_fd >= 0)
      close(thread->syscall_fd);
   g_free(thread);
   return true;
}

static gboolean
has_inner_id(void *id, void *thread, void *inner)
{
   return ((struct sampled_thread *)thread)->raw->id == GPOINTER_TO_INT(inner);
}

static struct sampled_thread *
find_by_inner_id(const struct sampled_process *process, pid_t inner)
{
   struct sampled_thread *same =
      g_hash_table_lookup(process->threads, GINT_TO_POINTER(inner));
   return same && same->raw->id == inner
             ? same
             : g_hash_table_find(process->threads, has_inner_id,
                                 GINT_TO_POINTER(inner));
}

static void
list_threads(struct sampled_process *process)
{
   rewinddir(process->tasks);
   for (const struct dirent *entry; (entry = readdir(process->tasks));) {
      const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
      if (id <= 0 ||
          g_hash_table_contains(process->threads, GINT_TO_POINTER(id)))
         continue;

      /* A main thread that has ended stays listed until its process is reaped.
       */
      if (id != process->id ||
          read_state(&(struct sampled_thread){process, id}) != 'Z')
         add_thread(process, id);
   }
}

static int64_t
read_blocked_stack(const struct sampled_thread *thread,
                   const struct system_call *call, uint64_t time_ns)
{
   static uint8_t bytes[LAST_COPY_B];
   struct stack_copy copy = {.is_32_bit = thread->process->space.is_32_bit,
                             .bytes = bytes};
   stack_copy_set_position(&copy, call->stack_pointer, call->program_counter);

   for (size_t wanted_B = FIRST_COPY_B;; wanted_B *= 8) {
      copy.size_B =
         read_process_memory(thread->id, call->stack_pointer, bytes, wanted_B);
      const struct unwound result =
         process_unwind(thread->process, &copy, time_ns);
      if (!result.ran_out_of_bytes || copy.size_B < wanted_B ||
          wanted_B == LAST_COPY_B)
         return result.stack;
   }
}

/* Whether a thread that is blocked in a page fault waits for something other
 * than a disk: for another thread that is changing the mappings or handling the
 * fault, or for the kernel to move the page.
 */
static bool
waits_for_memory_lock(const struct sampled_thread *thread)
{
   static const char *const functions[] = {
      "lock_mm_and_find_vma", "do_user_addr_fault", "rwsem_",
      "migration_entry_wait", "handle_userfault",   NULL};
   char function[64];
   read_file(thread, "wchan", function, sizeof(function));
   for (unsigned i = 0; functions[i]; i++) {
      if (g_str_has_prefix(function, functions[i]))
         return true;
   }
   return false;
}

static void
describe_wait(struct sampled_thread *thread, const struct system_call *call,
              struct sample *seen)
{
   struct wait wait =
      wait_of(thread->id, process_is_32_bit(thread->process), call);
   if (wait.kind == WAIT_UNKNOWN) {
      const char state = read_state(thread);
      thread->has_ended = state == 'Z' || state == 'X';
      if (state == 'T' || state == 't')
         wait.kind = WAIT_STOPPED;
      else if (call->number < 0 && call->program_counter &&
               !waits_for_memory_lock(thread))
         wait.kind = WAIT_PAGE_FAULT;
   } else if (wait.kind == WAIT_LOCK || wait.kind == WAIT_JOIN) {
      const struct sampled_thread *other =
         wait.other > 0 ? find_by_inner_id(thread->process, wait.other) : NULL;
      if (other && other != thread)
         seen->waits_for = other->index;
      else
         wait.kind = WAIT_FUTEX;
   }
   seen->wait = wait.kind;
   seen->state = wait.kind == WAIT_FILE || wait.kind == WAIT_PAGE_FAULT
                    ? THREAD_IO
                    : THREAD_WAITING;
}

/* Estimates the thread's total run time from whether it is running now, for a
 * kernel that has no /proc/PID/schedstat. Returns false if the thread is gone.
 */
static bool
estimate_sums(const struct sampled_thread *thread,
              struct thread_reading *reading)
{
   const struct thread_reading *last = &thread->timeline.last;
   const char state = read_state(thread);
   reading->arrivals = last->arrivals + 1;
   reading->run_ns = last->run_ns;
   if (state == 'R' && last->time_ns)
      reading->run_ns += reading->time_ns - last->time_ns;
   return state;
}

/* Reads the scheduler's totals for the thread: its time on a core, its time in
 * the run queue, and how often it got a core. Returns false if the thread is
 * gone.
 */
static bool
read_sums(const struct sampled_thread *thread, struct thread_reading *reading)
{
   char text[96], *rest;
   reading->time_ns = time_in_run_ns(thread->process, now_ns());
   if (thread->schedstat_fd < 0)
      return estimate_sums(thread, reading);
   if (!read_text(thread->schedstat_fd, text, sizeof(text)))
      return false;
   reading->run_ns = g_ascii_strtoll(text, &rest, 10);
   reading->run_queue_ns = g_ascii_strtoll(rest, &rest, 10);
   reading->arrivals = g_ascii_strtoll(rest, &rest, 10);
   return true;
}

/* If the thread is blocked, sets reading->seen to what it waits for and, with
 * `needs_stack`, to its call stack.
 */
static void
look_at(struct sampled_thread *thread, struct thread_reading *reading,
        bool needs_stack)
{
   char text[256];
   struct system_call call;
   if (!read_text(thread->syscall_fd, text, sizeof(text))) {
      const char state = read_state(thread);
      thread->has_ended = !state || state == 'Z' || state == 'X';
      thread->process->raw->refused_inspections += !thread->has_ended;
      reading->seen.state = state == 'R' ? THREAD_RUNNING : THREAD_WAITING;
      return;
   }
   if (!system_call_parse(text, &call))
      return;
   describe_wait(thread, &call, &reading->seen);
   if (!needs_stack || thread->has_ended)
      return;

   /* A copy of the stack is valid only if the thread did not run while we took
    * it, so compare the scheduler's counts before and after. The counts in
    * `reading` may be out of date already, so read both afresh.
    */
   struct thread_reading before = *reading, after = *reading;
   char again[sizeof(text)];
   read_sums(thread, &before);
   const int64_t stack = read_blocked_stack(thread, &call, now_ns());
   if (read_text(thread->syscall_fd, again, sizeof(again)) &&
       strcmp(text, again) == 0 && read_sums(thread, &after) &&
       after.arrivals == before.arrivals)
      reading->seen.stack = stack;
   if (before.arrivals == reading->arrivals) {
      before.seen = reading->seen;
      *reading = before;
   }
}

static void
poll_thread(void *id, void *data, void *unused)
{
   struct sampled_thread *thread = data;
   struct timeline *timeline = &thread->timeline;
   thread->can_be_removed = thread->has_ended;
   if (thread->has_ended)
      return;

   const unsigned period =
      CLAMP(g_hash_table_size(thread->process->threads) / IDLE_THREADS_A_POLL,
            1, MAX_IDLE_PERIOD);
   if (thread->idle_polls >= IDLE_READINGS &&
       (thread->idle_polls + thread->index) % period) {
      thread->idle_polls++;
      return;
   }

   struct thread_reading reading = {
      .seen = {.state = THREAD_RUNNING, .waits_for = NONE, .stack = NONE}};
   thread->has_ended = !read_sums(thread, &reading);
   if (thread->has_ended)
      return;

   /* A thread that has not run since the last poll (has_moved is false) is
    * still in the same state, so reuse that. The exception is a thread that
    * waits for a lock: the lock may have a new owner, so inspect the thread
    * again, though not its stack.
    */
   const bool has_moved = timeline_has_moved(timeline, &reading);
   if (has_moved || timeline->last.seen.wait == WAIT_LOCK)
      look_at(thread, &reading, has_moved);
   else
      reading.seen = timeline->last.seen;
   thread->idle_polls = has_moved ? 0 : thread->idle_polls + 1;

   /* A thread usually gets its name soon after its start. So read the name in
    * the 1st, 2nd, 4th, ... poll in which it has run, and periodically later.
    */
   const unsigned active = thread->active_readings += has_moved;
   if (has_moved &&
       (!(active & (active - 1)) || active % NAME_PERIOD_READINGS == 0))
      read_name(thread);

   /* Samples are made from the difference between two readings of a thread's
    * scheduler totals. For a thread that was created since the last poll, add
    * an extra reading with totals of 0 at its estimated start time, so that its
    * work before this first real reading is counted too.
    */
   const uint64_t polled_ns = thread->process->polled_ns;
   if (active == 1 && has_moved && polled_ns) {
      const int64_t start_ns =
         MAX(reading.time_ns - reading.run_ns - reading.run_queue_ns,
             time_in_run_ns(thread->process, polled_ns));
      timeline_add_reading(
         timeline, &(struct thread_reading){
                      start_ns, .seen = {.waits_for = NONE, .stack = NONE}});
   }
   timeline_add_reading(timeline, &reading);
}

bool
threads_poll(struct sampled_process *process)
{
   /* The link count of /proc/PID/task gives the number of threads, and is
    * cheaper to get than a listing.
    */
   const uint64_t start_ns = now_ns();
   struct stat folder;
   if (!process->tasks || fstat(dirfd(process->tasks), &folder) != 0)
      return false;
   if (folder.st_nlink != 2 + g_hash_table_size(process->threads))
      list_threads(process);

   g_hash_table_foreach(process->threads, poll_thread, NULL);
   g_hash_table_foreach_remove(process->threads, remove_thread, NULL);
   process->polled_ns = start_ns;
   return g_hash_table_size(process->threads);
}

void
threads_add_stack(struct sampled_process *process, pid_t id, bool is_inner_id,
                  const struct running_stack *stack)
{
   struct sampled_thread *thread =
      is_inner_id ? find_by_inner_id(process, id)
                  : g_hash_table_lookup(process->threads, GINT_TO_POINTER(id));
   if (!thread && is_inner_id && process->tasks) {
      list_threads(process);
      thread = find_by_inner_id(process, id);
   }

   /* A thread that is still unknown is new, or has ended already. Add it so
    * that this stack is kept. If it has ended, a later poll removes it.
    */
   if (!thread && !g_hash_table_contains(process->threads, GINT_TO_POINTER(id)))
      thread = add_thread(process, id);
   if (!thread)
      return;

   struct running_stack in_run = *stack;
   in_run.time_ns = time_in_run_ns(process, stack->time_ns);
   timeline_add_stack(&thread->timeline, &in_run);
   thread->idle_polls = 0;
}

static void
pause_thread(void *id, void *thread, void *unused)
{
   timeline_finish(&((struct sampled_thread *)thread)->timeline);
}

void
threads_pause(struct sampled_process *process)
{
   g_hash_table_foreach(process->threads, pause_thread, NULL);
   process->polled_ns = 0;
}

void
threads_remove_all(struct sampled_process *process)
{
   g_hash_table_foreach_remove(process->threads, remove_thread, process);
}
