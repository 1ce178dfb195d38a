/* SPDX-License-Identifier: MIT */

/* One process of the program while it is sampled: its code, and the ring in
 * which its layer leaves stacks.
 */

#pragma once

#include <dirent.h>

#include "profiler/model/sample_store.h"
#include "unwind.h"

/* What sampling gathers during a run. It has addresses and no function names,
 * which are added after the run by the command's main thread.
 */
struct raw_stacks {
   struct binaries binaries;
   struct call_tree tree;
   GPtrArray *threads; /* struct raw_thread */

   /* Their stacks are the call tree's, and their times count from zero_ns. */
   struct sample_store *samples;
   uint64_t zero_ns;

   uint64_t refused_inspections; /* failed reads of a thread's `syscall` */
};

struct raw_thread {
   pid_t id, process; /* in the process's own PID namespace */
   char name[16];
   double running_ns, running_without_stack_ns;

   /* The state of the thread's process when the thread ended. */
   bool has_no_ring;
   uint32_t obstacles; /* enum stack_obstacle */
};

struct sampled_process {
   pid_t id;
   struct raw_stacks *raw;
   struct address_space space;
   uint64_t unload_count; /* when the mappings were last read */
   uint64_t reading_cost_ns, reading_pause_ns;

   struct stack_ring *ring; /* NULL without our layer */
   bool ring_has_stacks;

   DIR *tasks;          /* NULL if it had ended when we first met it */
   GHashTable *threads; /* struct sampled_thread, by our id for it */
   uint64_t polled_ns;  /* 0 before the first poll of a capture */
};

struct sampled_process *process_new(struct raw_stacks *raw, pid_t id);

/* Call threads_remove_all() first. */
void process_free(struct sampled_process *process);

/* Maps the ring that the process has sent after a fork or an exec, and closes
 * the file descriptor.
 */
void process_take_ring(struct sampled_process *process, int memory);

/* Unwinds a stack that was copied at `time_ns`, using the code that was mapped
 * at that time.
 */
struct unwound process_unwind(struct sampled_process *process,
                              const struct stack_copy *copy, uint64_t time_ns);

/* Reads the mappings again. A new name may mean that the process has executed
 * another program, and one without our layer does not announce itself.
 */
void process_note_new_name(struct sampled_process *process);

/* Whether the program that the process now runs has sent us a ring. */
bool process_has_ring(const struct sampled_process *process);

bool process_has_ended(const struct sampled_process *process);

/* Whether its registers and system calls are those of i386. */
bool process_is_32_bit(struct sampled_process *process);
