/* SPDX-License-Identifier: MIT */

/* OpenCL's part of the text summary. */

#include "common/format.h"
#include "source.h"

#define LISTED_KERNELS 10

static struct short_text
figure(const json_t *object, const char *name, const char *unit)
{
   return format_value(member_number(object, name), unit);
}

static struct short_text
percentage(const json_t *object, const char *name)
{
   return format_value(100 * member_number(object, name), "percent");
}

/* Ends a line with a text of the program's or the runtime's. */
static void
end_line(FILE *file, const char *text)
{
   g_autofree char *printable = format_printable(text);
   fprintf(file, "%s\n", printable);
}

static void
write_devices(FILE *file, const json_t *member)
{
   fprintf(file, "OpenCL: %.0f commands in %s\n",
           member_number(member, "commands"),
           figure(member, "span_ns", "ns").text);
   fprintf(file, "  %7s %9s %9s  %s\n", "busy", "time", "commands", "device");
   for (size_t i = 0; i < inventory_count(member, "devices"); i++) {
      const json_t *device = inventory_item(member, "devices", i);
      fprintf(file, "  %7s %9s %9.0f  ", percentage(device, "busy_share").text,
              figure(device, "busy_ns", "ns").text,
              member_number(device, "commands"));
      g_autofree char *name = g_strdup_printf(
         "%s (%s, driver %s)", member_text(device, "name"),
         member_text(device, "type"), member_text(device, "driver_version"));
      end_line(file, name);
   }
}

static void
write_kernels(FILE *file, const json_t *member)
{
   const size_t count = inventory_count(member, "kernels");
   if (!count)
      return;

   fprintf(file, "\nKernels\n  %7s %9s %9s %9s %14s %9s  %s\n", "share", "time",
           "count", "mean", "global", "local", "name");
   for (size_t i = 0; i < MIN(count, LISTED_KERNELS); i++) {
      const json_t *kernel = inventory_item(member, "kernels", i);
      const struct work_sizes sizes = work_sizes_from_json(kernel);
      fprintf(file, "  %7s %9s %9.0f %9s %14s %9s  ",
              percentage(kernel, "share").text,
              figure(kernel, "total_ns", "ns").text,
              member_number(kernel, "count"),
              figure(kernel, "mean_ns", "ns").text,
              work_sizes_text(&sizes, false, 'x').text,
              work_sizes_text(&sizes, true, 'x').text);
      end_line(file, member_text(kernel, "name"));
   }
   if (count > LISTED_KERNELS)
      fprintf(file, "  and %zu more\n", count - LISTED_KERNELS);
}

static void
write_transfers(FILE *file, const json_t *member)
{
   for (size_t i = 0; i < inventory_count(member, "transfers"); i++) {
      const json_t *total = inventory_item(member, "transfers", i);
      if (!i)
         fprintf(file, "\nTransfers\n  %9s %9s %9s %11s  %s\n", "time", "count",
                 "size", "each second", "direction");
      fprintf(file, "  %9s %9.0f %9s %11s  %s\n",
              figure(total, "total_ns", "ns").text,
              member_number(total, "count"),
              figure(total, "bytes", "bytes").text,
              figure(total, "bytes_per_second", "bytes").text,
              member_text(total, "direction"));
   }
}

static void
write_builds(FILE *file, const json_t *member)
{
   size_t failed = 0;
   const size_t count = inventory_count(member, "programs");
   for (size_t i = 0; i < count; i++)
      failed += json_is_false(
         json_object_get(inventory_item(member, "programs", i), "succeeded"));

   fprintf(file, "\nBuilds: %zu, in %s", count,
           figure(member, "build_ns", "ns").text);
   fprintf(file, failed ? "; %zu failed\n" : "\n", failed);
}

void
opencl_write_summary(FILE *file, const json_t *member)
{
   write_devices(file, member);
   write_kernels(file, member);
   write_transfers(file, member);
   write_builds(file, member);

   const json_t *verdict = json_object_get(member, "verdict");
   fprintf(file, "\nOpenCL's verdict: %s. %s\n",
           member_text(verdict, "bottleneck"), member_text(verdict, "reason"));
   for (size_t i = 0; i < inventory_count(verdict, "figures"); i++) {
      fputs("  ", file);
      end_line(file, json_string_value(inventory_item(verdict, "figures", i)));
   }
}
