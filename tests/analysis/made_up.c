/* SPDX-License-Identifier: MIT */

#include "made_up.h"

#include <stdlib.h>

#include "common/cli.h"
#include "profiler/api/apis.h"

static const struct made_up *tables;
static struct profile profile;
static struct analysis analysis;

/* Nothing here should have anything to say. */
int
cli_error(const char *format, ...)
{
   abort();
}

void
cli_warning(const char *format, ...)
{
   abort();
}

static void
show_frame(int64_t number, double *start_ns, const struct visitor *visitor)
{
   struct frame frame = frame_blank(&profile.columns);
   double sums[3] = {0};
   frame.row.frame = number;
   frame.row.start_ns = *start_ns;
   frame.row.draw_count = 0;
   frame.row.thread = THREAD_ID(0);
   frame.row.values = sums;

   for (const struct made_up_draw *draw = tables->draws; draw->gpu_ns != 0;
        draw++) {
      for (unsigned i = 0; number >= draw->first && number <= draw->last &&
                           i < MAX(draw->times, 1);
           i++) {
         const double values[] = {draw->gpu_ns, draw->vertices,
                                  draw->fragments};
         struct row row = row_blank(&profile.columns, SPOOL_DRAW);
         row.values = values;
         row.status = isnan(draw->gpu_ns) ? "disjoint" : STATUS_EXACT;
         row.call = draw->call ? draw->call : "glDrawArrays";
         row.frame = number;
         row.draw = frame.row.draw_count++;
         row.draw_count = 1;
         row.program = draw->program;
         row.code_key = draw->code_key;
         row.cpu_ns = draw->call_ns;
         row.experiment = draw->experiment;
         row.context = row.pass = row.framebuffer = 0;
         for (unsigned column = 0; column < G_N_ELEMENTS(sums); column++)
            sums[column] += values[column];
         if (visitor->row)
            visitor->row(&row, visitor->data);
      }
   }

   frame.frame_ns = frame.time_ns[0] = frame.upload_B = frame.readback_B = 0;
   for (const struct made_up_time *time = tables->times; time->ns != 0;
        time++) {
      if (number < time->first || number > time->last)
         continue;
      frame.time_ns[time->activity] += time->ns;
      frame.call_counts[time->activity] = 1;
      frame.longest_call[time->activity] =
         (struct culprit){NULL, "aCall", NONE, 0, "", NAN, time->ns, NONE};
   }
   if (tables->wait_call)
      frame.longest_call[SPOOL_IN_WAIT].call = tables->wait_call;
   if (tables->vary)
      tables->vary(number, frame.time_ns);
   frame.frame_ns = sum_of(frame.time_ns, SPOOL_ACTIVITY_COUNT);
   frame.quiet_sleep_ns =
      tables->sleeps_quietly ? frame.time_ns[SPOOL_IN_SLEEP] : 0;
   *start_ns += frame.frame_ns;
   if (visitor->frame)
      visitor->frame(&frame, visitor->data);
}

static void
show_command(const struct made_up_command *command,
             const struct visitor *visitor)
{
   const int *known = profile.queue_columns.known;
   double values[KNOWN_COUNT];
   for (unsigned i = 0; i < KNOWN_COUNT; i++)
      values[i] = NAN;
   values[known[KNOWN_GPU_TIME]] = command->gpu_ns;
   values[known[KNOWN_CPU_TIME]] = 2 * US;

   struct row row = row_blank(&profile.queue_columns, SPOOL_DRAW);
   row.values = values;
   row.status = isnan(command->gpu_ns) ? "untimed" : STATUS_EXACT;
   row.label = command->kernel ? command->kernel : "";
   row.kind = command->kernel ? WORK_KERNEL : WORK_TRANSFER;
   row.frame = command->frame;
   row.program = command->program;
   row.queue = 0;
   row.thread = THREAD_ID(0);
   row.start_ns = command->start_ns - 2 * US;
   row.device_start_ns = isnan(command->gpu_ns) ? NAN : command->start_ns;
   if (command->wait_ns) {
      row.wait_start_ns = command->start_ns;
      values[known[KNOWN_WAIT_TIME]] = command->wait_ns;
   }
   visitor->row(&row, visitor->data);
}

static void
read_tables(const struct profile *unused, bool later,
            const struct visitor *visitor)
{
   double start_ns = 0;
   for (int64_t frame = 0; !later && frame < tables->frame_count; frame++)
      show_frame(frame, &start_ns, visitor);
   for (size_t i = 0; !later && visitor->row && i < tables->command_count; i++)
      show_command(&tables->commands[i], visitor);
}

static void
sample_frame(struct frame *frame, void *unused)
{
   add_made_up_samples(&profile.stacks, tables, frame->row.frame,
                       frame->row.start_ns, frame_end_ns(frame));
}

const struct analysis *
analyse(const struct made_up *new_tables, struct frame_range range)
{
   if (tables) {
      analysis_clear(&analysis);
      profile_clear(&profile);
   }
   tables = new_tables;
   profile_init(&profile);
   profile.run_count = 1;
   profile.read = read_tables;
   profile.first.is_software = tables->is_software;
   profile.options.explains = tables->draws[0].experiment != NULL;

   static const char *const symbols[] = {"gpu_time", "vertices", "fragments"};
   for (unsigned i = 0; i < G_N_ELEMENTS(symbols); i++)
      list_add(profile.columns.metrics,
               (struct metric){symbols[i], symbols[i], i ? "" : "ns",
                               .is_additive = true});
   columns_settle(&profile.columns, context_api);
   if (tables->command_count) {
      list_add(profile.devices, (struct device){.type = "GPU"});
      list_add(profile.queues, (struct queue){0});
      profile_use_queues(&profile, queue_api);
   }
   if (tables->samples[0].ns != 0)
      read_tables(&profile, false, &(struct visitor){NULL, sample_frame});
   analysis_init(&analysis, &profile, range);
   return &analysis;
}

static void
keep_if_wanted(struct frame *frame, void *data)
{
   struct frame *wanted = data;
   if (frame->row.frame == wanted->row.frame)
      *wanted = *frame;
}

struct frame
frame_at(int64_t number)
{
   struct frame frame = {.row.frame = number, .cause = NONE};
   analysis_read(&analysis, &(struct visitor){NULL, keep_if_wanted, &frame});
   return frame;
}
