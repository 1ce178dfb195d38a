/* SPDX-License-Identifier: MIT */

#pragma once

/* Estimates the memory's bandwidth in GB/s, from the bytes that one core reads
 * and writes in a large copy. It takes about a tenth of a second. Returns NaN
 * if the buffer cannot be allocated.
 */
double measure_memory_gb_s(void);
