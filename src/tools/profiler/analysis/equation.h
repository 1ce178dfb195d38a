/* SPDX-License-Identifier: MIT */

/*
 * A ratio's equation, in the reverse Polish notation of Intel's metric XML. Its
 * only operands are numbers and #0, #1..., the profile's inputs. So a saved
 * profile can be added up again where there is no GPU.
 */

#pragma once

#include <stdbool.h>

struct equation;

/* NULL if it is malformed, or reads an input past `input_count`. */
struct equation *equation_parse(const char *text, unsigned input_count);
void equation_free(struct equation *equation);

const char *equation_text(const struct equation *equation);
bool equation_is_operator(const char *token);

/* How often it reads an input, and which one the nth time. */
unsigned equation_read_count(const struct equation *equation);
unsigned equation_input(const struct equation *equation, unsigned nth);

/* Takes one value for each time that it reads an input. */
double equation_evaluate(const struct equation *equation, const double *reads);
