/* SPDX-License-Identifier: MIT */

/* One process of the profiled program while it is sampled: its mapped code, and
 * the shared memory (the "ring") in which it leaves copies of its stacks.
 */

#pragma once

#include <dirent.h>

#include "profiler/model/sample_store.h"
#include "unwind.h"

/* What stack sampling gathers during a run. It has addresses but no function
 * names, which the profiler's main thread looks up after the run.
 */
struct raw_stacks {
   struct binaries binaries;
   struct call_tree tree;
   GPtrArray *threads; /* struct raw_thread */

   /* The samples of all threads, each a stretch of time with one state and one
    * call stack. A sample's stack is a value returned by call_tree_add(), and
    * its start time is relative to zero_ns.
    */
   struct sample_store *samples;
   uint64_t zero_ns;

   /* How often reading /proc/PID/task/TID/syscall failed for a live thread. If
    * that is frequent, the user is told why waiting threads have no stacks.
    */
   uint64_t refused_inspections;
};

struct raw_thread {
   pid_t id, process; /* in the process's own PID namespace */
   char name[16];
   double running_ns, running_without_stack_ns;

   /* True if, when the thread ended, its process had no memory shared with the
    * profiler, and so could not deliver stacks from timers.
    */
   bool has_no_ring;

   /* The bits of enum stack_obstacle that the process had reported when the
    * thread ended. They say why a thread may have had no sampling timer.
    */
   uint32_t obstacles;
};

struct sampled_process {
   pid_t id;
   struct raw_stacks *raw;
   struct address_space space;

   /* How many libraries the process had unloaded when its mappings were last
    * read into `space`. Once it unloads another, they must be read again.
    */
   uint64_t unload_count;

   /* These two limit how much time goes into rereading /proc/PID/maps, which is
    * normally done when a stack has an address in no known mapping.
    * reading_cost_ns is the CPU time that the last read took. For
    * reading_pause_ns after that read, an unknown address does not cause
    * another.
    */
   uint64_t reading_cost_ns, reading_pause_ns;

   /* The memory that our preloaded library in the process shares with the
    * profiler, or NULL if the process has sent none.
    */
   struct stack_ring *ring;

   bool ring_has_stacks;

   /* The folder /proc/PID/task, or NULL if the process had already ended when
    * we learned of it.
    */
   DIR *tasks;

   /* Maps a thread id in the profiler's PID namespace to a struct
    * sampled_thread.
    */
   GHashTable *threads;

   /* When threads_poll() last ran, or 0 if it has not since sampling began or
    * resumed. A thread that the next poll finds for the first time must have
    * started after this.
    */
   uint64_t polled_ns;
};

struct sampled_process *process_new(struct raw_stacks *raw, pid_t id);

/* Frees the profiler's data about a sampled process. Call threads_remove_all()
 * first, which stores the last samples of its threads and frees their structs.
 */
void process_free(struct sampled_process *process);

/* Maps the shared memory in which the process will leave copies of its stacks,
 * and closes the descriptor `memory`. Our preloaded library in the process
 * sends the profiler a new such descriptor after each fork or exec.
 */
void process_take_ring(struct sampled_process *process, int memory);

/* Unwinds a stack that was copied at `time_ns`, using the code that was mapped
 * at that time.
 */
struct unwound process_unwind(struct sampled_process *process,
                              const struct stack_copy *copy, uint64_t time_ns);

/* Call this when the process's name has changed. It reads the mappings again,
 * because the process may have executed another program, and a program without
 * our preloaded library does not report that.
 */
void process_note_new_name(struct sampled_process *process);

/* Whether the program that the process now runs shares memory with the
 * profiler. Our preloaded library sets that memory up to pass on stack samples,
 * so this becomes false if the process executes a program without that library.
 */
bool process_has_ring(const struct sampled_process *process);

bool process_has_ended(const struct sampled_process *process);

/* Whether the process's registers and system calls are those of i386. */
bool process_is_32_bit(struct sampled_process *process);
