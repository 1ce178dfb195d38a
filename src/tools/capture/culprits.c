/* SPDX-License-Identifier: MIT */

#include "culprits.h"

#include "thread_time.h"

static _Thread_local struct culprits thread;

struct culprits *
culprits_of_thread(void)
{
   return &thread;
}

static void
add_to(struct culprit *sum, const struct culprit *part)
{
   sum->ns += part->ns;
   if (part->call_ns > sum->call_ns) {
      sum->call.name = part->call.name;
      sum->call.number = part->call.number;
      sum->call_ns = part->call_ns;
   }
}

/* Returns the entry of thread.compiles that adds up this frame's compile time
 * for the call's shader program or shader, and adds one if needed. If the array
 * is full, the entry with the least time is replaced.
 */
static struct culprit *
compile_of(const struct timed_call *call)
{
   struct culprit *least = &thread.compiles[0];
   for (unsigned i = 0; i < thread.compile_count; i++) {
      struct culprit *entry = &thread.compiles[i];
      if (entry->call.program == call->program &&
          entry->call.shader == call->shader &&
          entry->call.name_space == call->name_space)
         return entry;
      least = entry->ns < least->ns ? entry : least;
   }

   if (thread.compile_count < MAX_COMPILES)
      least = &thread.compiles[thread.compile_count++];
   *least = (struct culprit){.call = *call};
   return least;
}

static void
keep_if_longest(const struct timed_call *call, uint64_t ns)
{
   if (ns > thread.longest[call->activity].ns)
      thread.longest[call->activity] =
         (struct culprit){.call = *call, .ns = ns};
}

void
culprits_extend(const struct timed_call *call, uint64_t charged_ns,
                uint64_t more_ns)
{
   thread_time_sums()->ns[call->activity] += more_ns;
   keep_if_longest(call, charged_ns + more_ns);
}

void
culprits_charge(const struct timed_call *call, uint64_t ns)
{
   struct spool_times *sums = thread_time_sums();
   sums->ns[call->activity] += ns;
   sums->calls[call->activity]++;
   if (call->activity == SPOOL_IN_UPLOAD)
      sums->upload_B += call->size_B;
   if (call->activity == SPOOL_IN_READBACK)
      sums->readback_B += call->size_B;

   if (call->activity != SPOOL_IN_COMPILE) {
      keep_if_longest(call, ns);
      return;
   }

   if (!call->is_question || !thread.compile_count)
      thread.last_compile = compile_of(call) - thread.compiles;
   add_to(&thread.compiles[thread.last_compile],
          &(struct culprit){.call = *call, .call_ns = ns, .ns = ns});
}

void
culprits_link(const struct timed_call *link, const uint32_t *shaders,
              unsigned count)
{
   struct culprit total = {0};
   for (unsigned i = 0; i < thread.compile_count; i++) {
      struct culprit *entry = &thread.compiles[i];
      for (unsigned j = 0; j < count; j++) {
         if (entry->call.shader == shaders[j] &&
             entry->call.name_space == link->name_space) {
            add_to(&total, entry);
            entry->ns = entry->call_ns = 0;
         }
      }
   }
   thread.last_compile = compile_of(link) - thread.compiles;
   add_to(&thread.compiles[thread.last_compile], &total);
}

void
culprits_attach(struct row_queue *queue, struct sample *frame_row,
                culprit_namer *name)
{
   struct spool_times *sums = thread_time_sums();
   sums->frame = frame_row->row.frame;
   row_queue_attach(queue, frame_row, RECORD(SPOOL_TIMES, sums));

   for (unsigned i = 0; i < thread.compile_count; i++) {
      if (thread.compiles[i].ns > thread.longest[SPOOL_IN_COMPILE].ns)
         thread.longest[SPOOL_IN_COMPILE] = thread.compiles[i];
   }
   for (unsigned activity = 0; activity < SPOOL_ACTIVITY_COUNT; activity++) {
      const struct culprit *culprit = &thread.longest[activity];
      if (!culprit->ns)
         continue;

      struct spool_culprit record = {
         .frame = sums->frame,
         .ns = culprit->ns,
         .size_B = culprit->call.size_B,
         .call_number = culprit->call.number,
         .activity = activity,
      };
      const char *label = name(queue, &culprit->call, &record);
      row_queue_attach(
         queue, frame_row,
         RECORD(SPOOL_CULPRIT, &record, .texts = {culprit->call.name, label}));
   }
}

void
culprits_restart(void)
{
   *thread_time_sums() = (struct spool_times){0};
   for (unsigned activity = 0; activity < SPOOL_ACTIVITY_COUNT; activity++)
      thread.longest[activity].ns = 0;
   thread.compile_count = 0;
}
