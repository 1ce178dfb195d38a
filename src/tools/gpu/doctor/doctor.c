/* SPDX-License-Identifier: MIT */

#include "doctor.h"

#include "bench.h"

static const char help[] =
   "Usage: crocus-perf doctor [OPTION]...\n"
   "Check the device, the kernel, permissions and who holds the stream, with "
   "the\n"
   "cure for each fault. Then take a few measurements, try what is not known "
   "about\n"
   "this hardware, and print a block to paste into a report. It takes up to 15 "
   "s.\n\n"
   "  -q, --quick      check only; submit nothing to the GPU\n"
   "      --risk-hang  last, on Haswell, try what may hang the GPU\n"
   "      --json       print JSON\n"
   "  -h, --help       show this help";

int
command_doctor(int argc, char **argv)
{
   static const struct option options[] = {
      {"quick", no_argument, NULL, 'q'},
      {"risk-hang", no_argument, NULL, 'r'},
      OPTION_JSON,
      OPTION_HELP,
      {0},
   };
   bool quick = false, risk_hang = false, json = false;

   for (int key; (key = getopt_long(argc, argv, "qh", options, NULL)) != -1;) {
      if (key == 'h')
         return puts(help) < 0;
      if (key != 'q' && key != 'r' && key != 'j')
         return cli_try_help();
      quick |= key == 'q';
      risk_hang |= key == 'r';
      json |= key == 'j';
   }
   if (refuse_extra_arguments(argc, argv, 0))
      return CLI_EXIT_USAGE;
   if (quick && risk_hang)
      return cli_usage_error("--quick submits nothing, so it cannot go with "
                             "--risk-hang");

   g_autoptr(gpu_device) device = gpu_open();
   if (!device)
      return EXIT_FAILURE;

   json_auto_t *checks = json_object();
   json_auto_t *unknowns = json_object();
   struct doctor doctor = {
      .device = device,
      .info = crocus_perf_device_info(device),
      .risk_hang = risk_hang,
      .json = json,
      .checks = checks,
      .unknowns = unknowns,
   };

   catch_pause_signal();
   doctor_check(&doctor);
   doctor.bench = quick ? NULL : bench_create(doctor.info);
   if (doctor.bench) {
      doctor_measure(&doctor);
      pause_if_requested(device);
      doctor_try_preemption(&doctor);
      doctor_try_unknowns(&doctor);
      bench_destroy(doctor.bench);
   } else if (!quick) {
      doctor_note(&doctor, "batches", VERDICT_FAILED,
                  "look for the cause in the kernel log, with 'sudo dmesg'",
                  "the kernel gives no buffer or context to run a batch in");
   }

   pause_if_requested(device);
   doctor_print_summary(&doctor);
   return doctor.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
