/* SPDX-License-Identifier: MIT */

#include "fields.h"

#include <string.h>

const char *const field_names[] = {
   "frame",      "pass",     "draw",       "context",     "call",
   "program",    "label",    "group",      "framebuffer", "framebuffer_label",
   "draws",      "start_ns", "status",     "call_number", "compile_ns",
   "bottleneck", "state",    "program_id", "pass_id",     "group_id",
   "draw_id",
};

static struct field
number_if(bool applies, uint64_t number)
{
   return (struct field){.has_number = applies, .number = number};
}

static struct field
id_of(int id)
{
   return number_if(id != NO_ID, id);
}

void
row_fields(const struct analysis *analysis, const struct row *row,
           struct field fields[FIELD_COUNT])
{
   const bool in_frame = row->level != SPOOL_FRAME;
   const struct field all[FIELD_COUNT] = {
      number_if(true, row->frame),
      number_if(in_frame, row->pass),
      number_if(row->level == SPOOL_DRAW, row->draw),
      number_if(true, row->context),
      {.text = row->call},
      number_if(in_frame, row->program),
      {.text = row->label},
      {.text = row->group},
      number_if(in_frame, row->framebuffer),
      {.text = row->framebuffer_label},
      number_if(true, row->draw_count),
      number_if(true, row->start_ns - analysis->origin_ns),
      {.text = row->status},
      number_if(row->call_number != SPOOL_NO_CALL_NUMBER, row->call_number),
      number_if(true, row->compile_ns),
      {.text = bottleneck_names[row->bottleneck]},
      id_of(row->state),
      id_of(row->ids[TOTAL_PROGRAM]),
      id_of(row->ids[TOTAL_PASS]),
      id_of(row->ids[TOTAL_GROUP]),
      id_of(row->ids[TOTAL_DRAW]),
   };
   memcpy(fields, all, sizeof(all));
}

const char *const command_field_names[] = {
   "api", "kind", "direction", "queue", "device_start_ns", "wait_start_ns",
};

const char *const size_field_names[] = {"global_size", "local_size"};

static bool
is_among(const char *name, const char *const *names, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      if (g_ascii_strcasecmp(names[i], name) == 0)
         return true;
   }
   return false;
}

bool
field_name_is_taken(const char *name)
{
   /* The further columns of a .csv file, and a trace's arguments of a frame. */
   static const char *const others[] = {
      "device", "driver", "simulated", "units", "origins", "cause", "culprit",
   };
   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++) {
      if (is_among(name, &command_metrics[i].name, 1))
         return true;
   }
   return is_among(name, field_names, FIELD_COUNT) ||
          is_among(name, command_field_names, COMMAND_FIELD_COUNT) ||
          is_among(name, size_field_names, G_N_ELEMENTS(size_field_names)) ||
          is_among(name, others, G_N_ELEMENTS(others));
}

static struct field
time_of(double time_ns)
{
   const bool has_time = time_ns >= 0 && time_ns < 0x1p63;
   return number_if(has_time, has_time ? (uint64_t)time_ns : 0);
}

void
command_fields(const struct command *command, struct field common[FIELD_COUNT],
               struct field own[COMMAND_FIELD_COUNT])
{
   const struct field none = {0};
   const struct field leading[FIELD_COUNT] = {
      number_if(command->frame >= 0, command->frame),
      none,
      none,
      none,
      {.text = command->call},
      id_of(command->program),
      {.text = command->label},
      {.text = ""},
      none,
      {.text = ""},
      none,
      time_of(command->start_ns),
      {.text = command_status_name(command->status)},
   };
   const struct field further[COMMAND_FIELD_COUNT] = {
      {.text = OPENCL_API},
      {.text = command_kind_name(command->kind)},
      {.text = command_direction(command->kind)},
      number_if(true, command->queue),
      time_of(command->device_start_ns),
      time_of(command->wait_start_ns),
   };
   memcpy(common, leading, sizeof(leading));
   memcpy(own, further, sizeof(further));
}

void
append_whole(GString *line, uint64_t number)
{
   char digits[20];
   unsigned first = sizeof(digits);
   do {
      digits[--first] = (char)('0' + number % 10);
      number /= 10;
   } while (number);
   g_string_append_len(line, digits + first, (gssize)sizeof(digits) - first);
}

void
append_finite(GString *line, double value, int digits)
{
   if (value >= 0 && value < 0x1p63 && value == floor(value))
      append_whole(line, (uint64_t)value);
   else
      g_string_append_printf(line, "%.*g", digits, value);
}
