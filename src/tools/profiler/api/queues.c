/* SPDX-License-Identifier: MIT */

#include "queues.h"

/* The user is told that the program waits after nearly every command if it
 * waits at least once per COMMANDS_PER_WAIT commands, as with a write, a kernel
 * and a blocking read. The message is given only if the program also waits at
 * least MIN_WAITS times in all.
 */
#define COMMANDS_PER_WAIT 3
#define MIN_WAITS         8

/* A program that waits after nearly every command is advised to let its CPU
 * work overlap with the device's work. That advice is not given if the CPU work
 * takes more than this many times as long as the kernels, transfers and API
 * overhead together, because overlapping would then gain little.
 */
#define MOST_HOST_TO_OVERLAP 4

#define HOST_WAITS                                                             \
   "host waits",                                                               \
      "The host waits after nearly every command, so the device idles until "  \
      "the next one comes. Enqueue more before each wait."

void
queues_add_findings(const struct profile *profile, struct rules *rules)
{
   const struct condition many = {MIN_WAITS, {[SUM_WAITS] = 1}};
   const struct condition often = {
      0, {[SUM_WAITS] = COMMANDS_PER_WAIT, [SUM_COMMANDS] = -1}};
   const struct condition could_overlap = {
      0,
      {
         [SUM_ACTIVITY + IN_KERNELS] = MOST_HOST_TO_OVERLAP,
         [SUM_ACTIVITY + IN_TRANSFERS] = MOST_HOST_TO_OVERLAP,
         [SUM_ACTIVITY + IN_OVERHEAD] = MOST_HOST_TO_OVERLAP,
         [SUM_ACTIVITY + IN_HOST] = -1,
      }};

   const struct finding findings[] = {
      {NONE,
       "unknown",
       "No command has the device's times.",
       {{0, {[SUM_TIMED_COMMANDS] = -1}}}},
      {NONE,
       "unknown",
       "Most commands lack the device's times.",
       {{1, {[SUM_COMMANDS] = 1, [SUM_TIMED_COMMANDS] = -2}}}},
      {SUM_ACTIVITY + IN_OVERHEAD, HOST_WAITS, {many, often}},
      {SUM_ACTIVITY + IN_HOST, HOST_WAITS, {many, often, could_overlap}},
      {SUM_ACTIVITY + IN_TRANSFERS, "transfers",
       "Transfers take the largest part of the time. Keep data on the device, "
       "move less of it, or overlap the transfers with kernels."},
      {SUM_ACTIVITY + IN_BUILDING, "building",
       "Building programs takes the largest part of the time. Build each once, "
       "and keep its binary for the next run."},
      {SUM_ACTIVITY + IN_OVERHEAD, "launch overhead",
       "Starting commands takes longer than running them. Give each launch "
       "more work, or merge kernels."},
      {SUM_ACTIVITY + IN_HOST, "host",
       text_printf("For the largest part of the time the program asks nothing "
                   "of %s: it works on the host, or sleeps.",
                   profile->queue_columns.api->name)},
      {NONE, "kernels",
       "Kernels take the largest part of the time. Start with the costliest."},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(findings); i++)
      list_add(rules->findings, findings[i]);
}

bool
queues_key_of(const struct profile *profile, const struct row *row,
              enum total_kind kind, struct total_key *key)
{
   static const char *const order[] = {
      "to device", "from device", "on device", "shared memory",
      "map",       "fill",        NULL};
   const bool is_kernel = row->kind == WORK_KERNEL || row->kind == WORK_DRAW;
   const char *direction =
      row->direction ? row->direction : work_kind_names[row->kind];
   *key =
      is_kernel
         ? (struct total_key){row->code_key,
                              .text = row->label[0] ? row->label : row->call}
         : (struct total_key){0, {name_index(order, direction)}, direction};
   return kind == (is_kernel ? TOTAL_KERNEL : TOTAL_TRANSFER);
}
