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

#include <stdbool.h>

#define EQUATION_MAX_WORDS 32768

struct equation;

/* NULL if it is malformed, or reads an input past `input_count`. */
struct equation *equation_parse(const char *text, unsigned input_count);
void equation_free(struct equation *equation);

const char *equation_text(const struct equation *equation);
bool equation_is_operator(const char *token);

/* How often it reads an input, and which one the nth time. */
unsigned equation_read_count(const struct equation *equation);
unsigned equation_input(const struct equation *equation, unsigned nth);

/* Takes one sum over so many frames for each time that it reads an input. NaN
 * where it has no value.
 */
double equation_evaluate(const struct equation *equation, const double *reads,
                         double frame_count);
