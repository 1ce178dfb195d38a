/* SPDX-License-Identifier: MIT */

/* The first stage of `crocus-perf doctor`. It checks that the device, the
 * kernel and the user's permissions allow measuring, and that no other process
 * has the i915 perf stream open (the descriptor that turns the GPU's counters
 * on, of which a GPU has only one). It submits no test batches.
 */

#include "doctor.h"

#include <i915_drm.h>
#include <sys/utsname.h>
#include <xf86drm.h>

#include "holders.h"

#define PARANOID_PATH "/proc/sys/dev/i915/perf_stream_paranoid"

#define PRIVILEGE_FIX                                                          \
   "run as root or with CAP_PERFMON, or let every local user watch the whole " \
   "GPU with 'sudo sysctl dev.i915.perf_stream_paranoid=0'"

static void
check_device(struct doctor *doctor)
{
   const struct crocus_perf_device_info *info = doctor->info;
   g_autofree char *title = gpu_title(doctor->device);

   doctor_note(
      doctor, "device", info->counter_count ? VERDICT_OK : VERDICT_WARNING,
      info->counter_count
         ? NULL
         : "none; 'crocus-perf run' still gives CPU frame times",
      "%s, 8086:%04x revision %u: %s", title, info->pci_id, info->revision,
      info->set_count              ? "OA counters and pipeline statistics"
      : info->generation_x10 >= 75 ? "pipeline statistics only; Intel "
                                     "publishes no metric sets for it"
      : info->counter_count ? "pipeline statistics only; OA counters begin "
                              "with Haswell"
                            : "no counters; they begin with Sandy Bridge");
}

/* Returns the value of an I915_PARAM_* parameter, or 0 if the kernel does not
 * know that parameter.
 */
static int
kernel_parameter(const struct doctor *doctor, int parameter)
{
   int value = 0;
   drm_i915_getparam_t request = {parameter, &value};
   drmIoctl(doctor->info->drm_fd, DRM_IOCTL_I915_GETPARAM, &request);
   return value;
}

static bool
check_kernel(struct doctor *doctor, enum crocus_perf_status privilege)
{
   const bool lacking =
      doctor->info->set_count && privilege == CROCUS_PERF_REFUSED;
   struct utsname system = {0};
   uname(&system);

   doctor_note(doctor, "kernel", lacking ? VERDICT_FAILED : VERDICT_OK,
               lacking ? "use Linux 4.14 or later, with /sys mounted" : NULL,
               "Linux %s, i915 perf revision %d, command parser version %d%s",
               system.release,
               kernel_parameter(doctor, I915_PARAM_PERF_REVISION),
               kernel_parameter(doctor, I915_PARAM_CMD_PARSER_VERSION),
               lacking ? ": no usable i915 perf support" : "");
   return !lacking;
}

static void
check_permissions(struct doctor *doctor, bool privileged)
{
   g_autofree char *text = NULL;
   g_file_get_contents(PARANOID_PATH, &text, NULL, NULL);
   const char *paranoid = text ? g_strstrip(text) : "unreadable";

   const struct crocus_perf_set *set;
   size_t uploaded = 0;
   for (size_t i = 0; (set = crocus_perf_get_set(doctor->device, i)); i++) {
      const bool in_kernel =
         crocus_perf_set_kernel_id(doctor->device, set) != 0;
      uploaded += in_kernel;
      if (!doctor->set && (privileged || in_kernel))
         doctor->set = set;
   }

   const char *without_privilege = gpu_unprivileged_scope(doctor->info);
   g_autofree char *facts = g_strdup_printf(
      "perf_stream_paranoid is %s, %zu of %zu sets are uploaded", paranoid,
      uploaded, doctor->info->set_count);
   if (privileged) {
      doctor->access = ACCESS_WHOLE_GPU;
      doctor_note(doctor, "permissions", VERDICT_OK, NULL,
                  "may watch the whole GPU; %s", facts);
   } else if (without_privilege && uploaded) {
      doctor->access = ACCESS_ONE_CONTEXT;
      doctor_note(
         doctor, "permissions", VERDICT_WARNING,
         uploaded < doctor->info->set_count
            ? "run 'sudo crocus-perf setup' for the other sets; to measure the "
              "whole GPU, " PRIVILEGE_FIX
            : "for top, record and the remaining counters, " PRIVILEGE_FIX,
         "may measure only %s; %s", without_privilege, facts);
   } else {
      doctor_note(doctor, "permissions", VERDICT_FAILED,
                  without_privilege
                     ? "run 'sudo crocus-perf setup' to measure your own "
                       "programs; to measure the whole GPU, " PRIVILEGE_FIX
                     : PRIVILEGE_FIX,
                  "may not use the OA counters; %s", facts);
   }
}

static void
check_stream(struct doctor *doctor)
{
   const struct crocus_perf_counter *counter =
      crocus_perf_find_counter(doctor->device, "VsThreads");
   const struct crocus_perf_query_options options = {
      .struct_B = sizeof(options),
      .counters = &counter,
      .counter_count = 1,
      .set = doctor->set,
   };
   struct crocus_perf_query *query = NULL;
   enum crocus_perf_status status = CROCUS_PERF_DENIED;

   if (doctor->access != ACCESS_NONE &&
       (status = crocus_perf_query_create(doctor->device, &options, &query)) ==
          CROCUS_PERF_OK)
      status = crocus_perf_query_enable(query, 0);
   crocus_perf_query_destroy(query);

   if (status == CROCUS_PERF_OK) {
      doctor_note(doctor, "stream", VERDICT_OK, NULL,
                  "no other program uses it; tried with the metric set %s",
                  doctor->set->symbol);
      return;
   }

   g_autofree char *holders = find_stream_holders("/proc");
   if (*holders)
      doctor_note(doctor, "stream", VERDICT_FAILED,
                  "stop that program; the GPU has only one stream",
                  "held by %s", holders);
   else if (status == CROCUS_PERF_HELD)
      doctor_note(doctor, "stream", VERDICT_FAILED,
                  "stop the other profiler or recorder; run doctor as root to "
                  "see which process it is",
                  "held by a process that this user may not inspect");
   else if (doctor->access == ACCESS_NONE)
      doctor_note(doctor, "stream", VERDICT_SKIPPED, NULL, "needs permission");
   else
      doctor_note(doctor, "stream", VERDICT_FAILED, crocus_perf_last_error(),
                  "does not open with %s: %s", doctor->set->symbol,
                  crocus_perf_status_name(status));
   doctor->access = ACCESS_NONE;
}

void
doctor_check(struct doctor *doctor)
{
   const enum crocus_perf_status privilege =
      crocus_perf_check_privilege(doctor->device);

   check_device(doctor);
   if (check_kernel(doctor, privilege) && doctor->info->set_count) {
      check_permissions(doctor, privilege == CROCUS_PERF_OK);
      check_stream(doctor);
   }
}
