/* SPDX-License-Identifier: MIT */

#include "doctor.h"

#include "runner.h"

static const char usage[] =
   "Usage: crocus-perf doctor [OPTION]...\n"
   "Check the device, the kernel, permissions, and that no other program is\n"
   "using the counters, and say how to fix each problem. Then take a few test\n"
   "measurements, probe undocumented hardware behaviour, and print a block to\n"
   "paste into a bug report. It takes up to 15 s.";

static const struct option_spec own_options[] = {
   {"quick", 'q', .help = "check only; take no test measurements",
    .is_letter = true},
   {"risk-hang", 'r',
    .help = "on Haswell, also run a test that may hang the GPU"},
   {0},
};

static int
command_doctor(int argc, char **argv)
{
   bool quick = false, risk_hang = false, json = false;

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      quick |= key == 'q';
      risk_hang |= key == 'r';
      json |= key == 'j';
   }
   if (refuse_extra_arguments(argc, argv, 0))
      return CLI_EXIT_USAGE;
   if (quick && risk_hang)
      return cli_usage_error("--quick runs no tests, so it cannot go with "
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
   doctor.runner = quick ? NULL : runner_create(doctor.info);
   if (doctor.runner) {
      doctor_measure(&doctor);
      pause_if_requested(device);
      doctor_try_preemption(&doctor);
      doctor_try_unknowns(&doctor);
      runner_destroy(doctor.runner);
   } else if (!quick) {
      doctor_note(&doctor, "batches", VERDICT_FAILED,
                  "look for the cause in the kernel log, with 'sudo dmesg'",
                  "the kernel refused to create a buffer or context for the "
                  "test batches");
   }

   pause_if_requested(device);
   doctor_print_summary(&doctor);
   return doctor.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand doctor_command = {
   .name = "doctor",
   .summary = "check that the counters work, and say what to do if not",
   .usage = usage,
   .options = {own_options, json_option},
   .main = command_doctor,
};
