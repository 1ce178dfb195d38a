/* SPDX-License-Identifier: MIT */

/*
 * systemd-logind's delay lock on sleep. An open i915 perf stream keeps the GPU
 * awake, and the kernel's suspend waits for the GPU to sleep with no time
 * limit, after it has frozen the process that could close the stream. While we
 * hold the lock, logind first announces a suspend, and waits up to 5 s for its
 * release.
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
   simple_mtx_t lock; /* guards the rest */
   struct sd_bus *bus;
   int bus_fd;
   int inhibitor_fd; /* the delay lock, or -1 */

   enum {
      OA_LOGIND_UNASKED,
      OA_LOGIND_ASKED,
      OA_LOGIND_ANSWERED, /* with the lock, or there is none to be had */
      OA_LOGIND_SLEEP_IS_DUE,
   } state;
   int64_t sleep_due_ns; /* when it was announced */
};

void oa_logind_init(struct oa_logind *logind);

/* Takes the lock unless it has it, and waits half a second at most for that.
 * False if the machine is going to sleep.
 */
bool oa_logind_delay_sleep(struct oa_logind *logind);

/* Reads logind's messages, without waiting. True from the announcement of a
 * suspend until the machine has woken up.
 */
bool oa_logind_is_sleep_due(struct oa_logind *logind);

/* Releases the lock, and goes on listening. */
void oa_logind_allow_sleep(struct oa_logind *logind);

/* Releases the lock and the connection. */
void oa_logind_disconnect(struct oa_logind *logind);

/* In a forked child: closes the parent's descriptors without a word on them. */
void oa_logind_forget(struct oa_logind *logind);

#endif
