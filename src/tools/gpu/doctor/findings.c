/* SPDX-License-Identifier: MIT */

/* Collects and prints doctor's results. Each check is printed as soon as it is
 * done. At the end all results are printed together, as JSON or as a block to
 * paste into a bug report.
 */

#include "doctor.h"

#include <stdarg.h>

static const char *const verdict_names[] = {
   [VERDICT_OK] = "ok",
   [VERDICT_WARNING] = "warning",
   [VERDICT_FAILED] = "failed",
   [VERDICT_SKIPPED] = "skipped",
};

void
doctor_note(struct doctor *doctor, const char *check, enum verdict verdict,
            const char *cure, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   g_autofree char *finding = g_strdup_vprintf(format, args);
   va_end(args);

   doctor->failed |= verdict == VERDICT_FAILED;
   json_object_set_new(doctor->checks, check,
                       json_pack("{ss ss ss?}", "verdict",
                                 verdict_names[verdict], "finding", finding,
                                 "cure", cure));
   if (doctor->json)
      return;

   printf("%-8s %-12s %s\n", verdict_names[verdict], check, finding);
   if (cure)
      printf("%-21s Fix: %s\n", "", cure);
   fflush(stdout);
}

void
doctor_answer(struct doctor *doctor, const char *question, const char *answer,
              const char *format, ...)
{
   va_list args;
   va_start(args, format);
   g_autofree char *evidence = g_strdup_vprintf(format, args);
   va_end(args);

   json_object_set_new(
      doctor->unknowns, question,
      json_pack("{ss ss}", "answer", answer, "evidence", evidence));
}

static void
print_entries(json_t *entries, const char *short_key, const char *long_key)
{
   const char *name;
   json_t *entry;

   json_object_foreach(entries, name, entry) {
      printf("%s: %s (%s)\n", name,
             json_string_value(json_object_get(entry, short_key)),
             json_string_value(json_object_get(entry, long_key)));
   }
}

void
doctor_print_summary(const struct doctor *doctor)
{
   const struct crocus_perf_device_info *info = doctor->info;

   if (doctor->json) {
      print_json(json_pack("{ss so sb sO sO}", "version", CROCUS_PERF_VERSION,
                           "device", gpu_json(doctor->device), "ok",
                           !doctor->failed, "checks", doctor->checks,
                           "unknowns", doctor->unknowns));
      return;
   }

   puts(info->simulated
           ? "\nThis device is simulated, so the block below says nothing "
             "about real hardware.\n"
           : "\nPaste the block below into a bug report. It is welcome "
             "even if all went well.\n");
   printf("```\ncrocus-perf %s doctor, %s\n", CROCUS_PERF_VERSION,
          info->simulated ? "SIMULATED device" : "real hardware");
   printf("topology: slice mask 0x%x, subslice mask 0x%x, %u EUs, %.0f to %.0f "
          "MHz\n",
          info->slice_mask, info->subslice_mask, info->eu_count,
          info->min_gpu_hz / 1e6, info->max_gpu_hz / 1e6);
   print_entries(doctor->checks, "verdict", "finding");
   print_entries(doctor->unknowns, "answer", "evidence");
   puts("```");
}
