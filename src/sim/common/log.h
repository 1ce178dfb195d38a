/* SPDX-License-Identifier: MIT */

/* The log of what really happened, one JSON object a line. */

#pragma once

#include "common/sim.h"

/* An event is log_begin(), any number of fields, then log_end(). log_begin()
 * is false when there is no log.
 */
void log_open(void);
bool log_begin(const char *event, uint64_t gpu_ns);
void log_number(const char *key, uint64_t value);
void log_flag(const char *key, bool value);
void log_text(const char *key, const char *text);
void log_numbers(const char *key, const uint64_t *values, unsigned count);
void log_json(const char *format, ...) PRINTF(1, 2);
void log_end(void);
void log_flush(void);
