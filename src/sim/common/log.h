/* SPDX-License-Identifier: MIT */

/* The log file that CROCUS_SIM_LOG names. It records what the simulated device
 * did, as one JSON object per line, so that tests can compare measured values
 * with the true ones.
 */

#pragma once

#include "common/sim.h"

/* To write an event, call log_begin(), add any number of fields, and call
 * log_end(). log_begin() returns false if logging is off, and then the other
 * calls must be skipped.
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
