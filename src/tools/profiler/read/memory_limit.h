/* SPDX-License-Identifier: MIT */

#pragma once

/* The bytes that one core reads and writes in a large copy, in GB/s. It takes
 * about a tenth of a second. NaN if there is no memory for it.
 */
double measure_memory_gb_s(void);
