/* SPDX-License-Identifier: MIT */

/*
 * Parses and evaluates the equation of a metric that cannot simply be added up,
 * such as a ratio. Equations use the reverse Polish notation of Intel's metric
 * XML. Their operands are numbers and #0, #1 and so on, which stand for the
 * counts that were measured for this purpose, the "inputs" of struct columns.
 * Equations need no other facts about the GPU, so a saved profile can be
 * analysed on any machine.
 *
 * We add two things to the notation, for counters that the user derives. NDIV
 * divides like FDIV, but a division by zero gives NaN instead of 0. And when
 * several frames are combined, @0 is the input's mean per frame, whereas #0 is
 * its sum. With @, a + b is a mean per frame like a and b themselves, and a / b
 * is still the ratio of the sums.
 */

#pragma once

#include "pool.h"

#define EQUATION_MAX_WORDS 32768

struct equation {
   const char *text;
   GArray *steps;

   /* The measured counts that the equation reads, as indices (unsigned) into
    * columns::inputs, in the order of the text. The operands #3 and @3 both
    * give 3. An operand that occurs twice is listed twice.
    */
   GArray *inputs;

   int depth; /* the greatest depth of the stack during evaluation */
};

/* Parses an equation in reverse Polish notation, whose operands #N and @N refer
 * to the Nth of input_count measured values. Returns NULL if the text is
 * malformed, or if an N is out of range.
 */
struct equation *equation_parse(const char *text, unsigned input_count);
void equation_free(struct equation *equation);

bool equation_is_operator(const char *token);

/* Evaluates the equation. reads[i] is the sum, over frame_count frames, of the
 * measured count that the equation's ith operand names (see equation::inputs).
 * Returns NaN if the result is undefined.
 */
double equation_evaluate(const struct equation *equation, const double *reads,
                         double frame_count);
