/* SPDX-License-Identifier: MIT */

#pragma once

/* Returns a symbol as a programmer would say it: demangled, and without its
 * return type, its parameters, its version and a suffix such as ".cold" or
 * ".isra.0". The string comes from text_keep(), so do not free it.
 */
const char *function_name_of(const char *symbol);
