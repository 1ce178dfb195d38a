/* SPDX-License-Identifier: MIT */

#pragma once

/* A symbol as a programmer would say it: demangled, and without its return
 * type, its parameters, its version and a suffix such as ".cold" or ".isra.0".
 * The result is one of the model's texts.
 */
const char *function_name_of(const char *symbol);
