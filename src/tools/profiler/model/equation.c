/* SPDX-License-Identifier: MIT */

#include "equation.h"

#include <string.h>

enum operation {
   ADD,
   SUBTRACT,
   MULTIPLY,
   DIVIDE,
   MINIMUM,
   MAXIMUM,
   DIVIDE_OR_MISS,
   PUSH_NUMBER,
   PUSH_INPUT,
   PUSH_MEAN,
};

struct step {
   enum operation operation;
   bool is_unsigned;
   double number;
};

static bool
parse_operator(const char *token, struct step *step)
{
   static const char *const names[] = {"ADD", "SUB", "MUL",
                                       "DIV", "MIN", "MAX"};
   if (strcmp(token, "NDIV") == 0) {
      step->operation = DIVIDE_OR_MISS;
      return true;
   }

   step->is_unsigned = token[0] == 'U';
   for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
      if ((step->is_unsigned || token[0] == 'F') &&
          strcmp(token + 1, names[i]) == 0) {
         step->operation = i;
         return true;
      }
   }
   return false;
}

bool
equation_is_operator(const char *token)
{
   return parse_operator(token, &(struct step){0});
}

static bool
parse_operand(struct equation *equation, const char *token,
              unsigned input_count, struct step *step)
{
   if (token[0] != '#' && token[0] != '@') {
      char *rest;
      step->operation = PUSH_NUMBER;
      step->number = g_ascii_strtod(token, &rest);
      return rest != token && !*rest;
   }

   guint64 number;
   if (!input_count || !g_ascii_string_to_unsigned(
                          token + 1, 10, 0, input_count - 1, &number, NULL))
      return false;
   const unsigned input = number;
   step->operation = token[0] == '#' ? PUSH_INPUT : PUSH_MEAN;
   g_array_append_val(equation->inputs, input);
   return true;
}

struct equation *
equation_parse(const char *text, unsigned input_count)
{
   struct equation *equation = g_new0(struct equation, 1);
   equation->text = text_keep(text);
   equation->steps = g_array_new(false, false, sizeof(struct step));
   equation->inputs = g_array_new(false, false, sizeof(unsigned));

   g_auto(GStrv) tokens = g_strsplit(text, " ", -1);
   int depth = 0;
   bool valid = g_strv_length(tokens) <= EQUATION_MAX_WORDS;
   for (char **token = tokens; valid && *token; token++) {
      struct step step = {0};
      const bool is_operator = parse_operator(*token, &step);
      depth += is_operator ? -1 : 1;
      valid = is_operator ? depth > 0
                          : parse_operand(equation, *token, input_count, &step);
      equation->depth = MAX(equation->depth, depth);
      g_array_append_val(equation->steps, step);
   }
   if (!valid || depth != 1) {
      equation_free(equation);
      return NULL;
   }
   return equation;
}

void
equation_free(struct equation *equation)
{
   if (!equation)
      return;
   g_array_unref(equation->steps);
   g_array_unref(equation->inputs);
   g_free(equation);
}

static double
to_unsigned(double value)
{
   return fmax(floor(value), 0);
}

static double
apply(const struct step *step, double a, double b)
{
   switch (step->operation) {
   case ADD:
      return a + b;
   case SUBTRACT:
      return a - b;
   case MULTIPLY:
      return a * b;
   case MINIMUM:
      return fmin(a, b);
   case MAXIMUM:
      return fmax(a, b);
   case DIVIDE_OR_MISS:
      return b != 0 && isfinite(b) ? a / b : NAN;
   default:
      if (step->is_unsigned)
         return to_unsigned(b) > 0 ? to_unsigned(a) / to_unsigned(b) : 0;
      return b != 0 ? a / b : 0;
   }
}

double
equation_evaluate(const struct equation *equation, const double *reads,
                  double frame_count)
{
   double *stack = g_newa(double, equation->depth);
   stack[0] = NAN;
   unsigned depth = 0;
   for (unsigned i = 0; i < equation->steps->len; i++) {
      const struct step *step = &g_array_index(equation->steps, struct step, i);
      if (step->operation == PUSH_NUMBER) {
         stack[depth++] = step->number;
      } else if (step->operation == PUSH_INPUT) {
         stack[depth++] = *reads++;
      } else if (step->operation == PUSH_MEAN) {
         stack[depth++] = *reads++ / frame_count;
      } else if (depth >= 2) {
         depth--;
         const double result = apply(step, stack[depth - 1], stack[depth]);
         stack[depth - 1] = step->is_unsigned ? to_unsigned(result) : result;
      }
   }

   /* Adding 0 turns -0 into 0, so that the outputs never show "-0". */
   return isfinite(stack[0]) ? stack[0] + 0.0 : NAN;
}
