/* SPDX-License-Identifier: MIT */

/*
 * Delays a system suspend until we have closed the i915 perf stream.
 *
 * An open stream keeps the GPU awake. During a suspend the kernel first freezes
 * all processes, and then waits without a time limit for the GPU to sleep, so
 * an open stream hangs the machine. We therefore take a "delay" inhibitor lock
 * from systemd-logind. logind then announces each suspend, and waits up to 5 s
 * for us to release the lock.
 *
 * libsystemd is loaded at first use, so that the driver does not depend on it.
 * Without it, or without logind, no suspend is ever announced.
 *
 * Any thread may call any function.
 */

#ifndef OA_LOGIND_H
#define OA_LOGIND_H

#include <stdbool.h>

#include "util/simple_mtx.h"

struct oa_logind {
   simple_mtx_t lock; /* guards all other members */
   struct sd_bus *bus;
   int bus_fd;
   int inhibitor_fd; /* logind's inhibitor lock, or -1 */

   enum {
      OA_LOGIND_UNASKED,
      OA_LOGIND_ASKED,
      /* logind has granted the inhibitor lock, which delays a system suspend,
       * or we have found that we cannot get the lock.
       */
      OA_LOGIND_ANSWERED,
      OA_LOGIND_SLEEP_IS_DUE,
   } state;
   int64_t sleep_due_ns; /* when logind announced the suspend */
};

void oa_logind_init(struct oa_logind *logind);

/* Makes a system suspend wait for us to close the i915 perf stream, by taking
 * logind's inhibitor lock unless we have it already. Waits at most half a
 * second for logind's answer. Returns false if the machine is about to suspend.
 */
bool oa_logind_delay_sleep(struct oa_logind *logind);

/* Reads logind's messages without waiting. Returns true from the moment that a
 * suspend is announced until the machine has woken up.
 */
bool oa_logind_is_sleep_due(struct oa_logind *logind);

/* Lets a system suspend go ahead, by releasing logind's inhibitor lock. We keep
 * listening to logind, to learn when the machine has woken up.
 */
void oa_logind_allow_sleep(struct oa_logind *logind);

/* Releases the inhibitor lock and closes the D-Bus connection. */
void oa_logind_disconnect(struct oa_logind *logind);

/* For the child after fork(): closes the inherited descriptors without sending
 * anything, because the parent still uses the connection.
 */
void oa_logind_forget(struct oa_logind *logind);

#endif
