/* SPDX-License-Identifier: MIT */

/*
 * A ratio's equation, in the reverse Polish notation of Intel's metric XML. Its
 * only operands are numbers and #0, #1..., the profile's inputs. So a saved
 * profile can be added up again where there is no GPU.
 *
 * A derived counter needs two more words. NDIV divides like FDIV, but by zero
 * it gives no value, where Intel's operators give 0. And over several frames
 * @0 is the input's mean for a frame, where #0 is its sum: then a + b is a mean
 * for a frame as a and b are, and a / b is still the ratio of the sums.
 */

#pragma once

#include "pool.h"

#define EQUATION_MAX_WORDS 32768

struct equation {
   const char *text;
   GArray *steps;
   GArray *inputs; /* unsigned: each time that it reads one, which */
   int depth;      /* of the stack that it needs */
};

/* NULL if it is malformed, or reads an input past `input_count`. */
struct equation *equation_parse(const char *text, unsigned input_count);
void equation_free(struct equation *equation);

bool equation_is_operator(const char *token);

/* Takes one sum over so many frames for each time that it reads an input. NaN
 * where it has no value.
 */
double equation_evaluate(const struct equation *equation, const double *reads,
                         double frame_count);
