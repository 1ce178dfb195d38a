/* SPDX-License-Identifier: MIT */

/*
 * This is Dijkstra's shunting-yard algorithm, which handles any depth of
 * brackets without recursion. The parser alternates between two steps. It reads
 * an operand, after any signs and opening brackets. Then it reads an operator,
 * after any closing brackets.
 */

#include "expression.h"

#include <math.h>
#include <string.h>

#include "profiler/model/equation.h"

#define NEGATION '~' /* represents a unary minus */

/* An entry of the operator stack: an operator or opening bracket whose right
 * side is still being read.
 */
struct pending {
   char symbol;
   const char *place;
};

struct parser {
   const char *at;
   GPtrArray *words;
   GArray *pending;
   expression_resolver *resolve;
   void *data;
   struct expression_mistake *mistake;
};

/* Records a mistake, and takes ownership of "cause". Always returns false. */
static bool
fail(struct parser *parser, const char *place, char *cause)
{
   *parser->mistake = (struct expression_mistake){place, cause};
   return false;
}

static bool
fail_to_find(struct parser *parser, const char *wanted)
{
   const char *at = parser->at;
   const int size_B =
      (int)MAX(expression_name_length(at), (size_t)(g_utf8_next_char(at) - at));
   return fail(
      parser, at,
      *at ? g_strdup_printf("expected %s, not '%.*s'", wanted, size_B, at)
          : g_strdup_printf("expected %s, but the expression ends", wanted));
}

size_t
expression_name_length(const char *text)
{
   return g_ascii_isdigit(*text)
             ? 0
             : strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
}

static int
precedence(char symbol)
{
   switch (symbol) {
   case NEGATION:
      return 3;
   case '*':
   case '/':
      return 2;
   case '+':
   case '-':
      return 1;
   default:
      return 0;
   }
}

static const struct pending *
last_pending(const struct parser *parser)
{
   const GArray *pending = parser->pending;
   return pending->len
             ? &g_array_index(pending, struct pending, pending->len - 1)
             : NULL;
}

/* Pops operators off parser->pending and appends them to parser->words, as long
 * as their precedence is at least least_precedence. It stops at an opening
 * bracket.
 */
static void
emit_pending(struct parser *parser, int least_precedence)
{
   for (const struct pending *last;
        (last = last_pending(parser)) &&
        precedence(last->symbol) >= least_precedence;
        g_array_set_size(parser->pending, parser->pending->len - 1)) {
      if (last->symbol == NEGATION)
         g_ptr_array_add(parser->words, g_strdup("-1"));
      g_ptr_array_add(parser->words, g_strdup(last->symbol == '+'   ? "FADD"
                                              : last->symbol == '-' ? "FSUB"
                                              : last->symbol == '/' ? "NDIV"
                                                                    : "FMUL"));
   }
}

static void
take_as_pending(struct parser *parser, char symbol)
{
   const struct pending pending = {symbol, parser->at++};
   g_array_append_val(parser->pending, pending);
}

static char
peek(struct parser *parser)
{
   while (g_ascii_isspace(*parser->at))
      parser->at++;
   return *parser->at;
}

static bool
take_number(struct parser *parser)
{
   const char *start = parser->at;
   char *end;
   const double number = g_ascii_strtod(start, &end);
   if (end == start)
      return fail_to_find(parser, "a counter, a number or '('");
   if (!isfinite(number))
      return fail(parser, start, g_strdup("the number is too large"));

   g_ptr_array_add(parser->words, g_strndup(start, end - start));
   parser->at = end;

   /* Reject hexadecimal numbers, which strtod() accepts. The HTML report's
    * JavaScript parses the same text, and might not get the same value.
    */
   return strcspn(start, "xX") >= (size_t)(end - start) ||
          fail(parser, start, g_strdup("numbers must be decimal"));
}

/* Reads a counter's name. It may be in double quotes, because other drivers'
 * counter names can contain spaces and dashes.
 */
static bool
take_name(struct parser *parser)
{
   const char *start = parser->at;
   const bool is_quoted = *start == '"';
   const size_t length =
      is_quoted ? strcspn(start + 1, "\"") : expression_name_length(start);
   if (is_quoted && !start[1 + length])
      return fail(parser, start, g_strdup("this quote is never closed"));

   g_autofree char *name = g_strndup(start + is_quoted, length);
   char *cause = parser->resolve(name, parser->words, parser->data);
   if (!cause && parser->words->len > EQUATION_MAX_WORDS / 2)
      cause = g_strdup_printf(
         "with the derived counters in it written out, the expression has more "
         "than %d operands and operators; simplify it",
         EQUATION_MAX_WORDS / 2);
   parser->at += length + (is_quoted ? 2 : 0);
   return !cause || fail(parser, start, cause);
}

static bool
take_operand(struct parser *parser)
{
   for (char next; (next = peek(parser)) && strchr("(+-", next);) {
      if (next == '+')
         parser->at++;
      else
         take_as_pending(parser, next == '-' ? NEGATION : next);
   }
   return *parser->at == '"' || expression_name_length(parser->at)
             ? take_name(parser)
             : take_number(parser);
}

static bool
take_closing_brackets(struct parser *parser)
{
   for (; peek(parser) == ')'; parser->at++) {
      emit_pending(parser, precedence('+'));
      if (!last_pending(parser))
         return fail(parser, parser->at, g_strdup("this ')' has no '('"));
      g_array_set_size(parser->pending, parser->pending->len - 1);
   }
   return true;
}

static bool
take_all(struct parser *parser)
{
   while (take_operand(parser) && take_closing_brackets(parser)) {
      const char next = peek(parser);
      if (!next) {
         emit_pending(parser, precedence('+'));
         return !last_pending(parser) ||
                fail(parser, last_pending(parser)->place,
                     g_strdup("this '(' is never closed"));
      }
      if (!strchr("+-*/", next))
         return fail_to_find(parser, "one of + - * /");
      emit_pending(parser, precedence(next));
      take_as_pending(parser, next);
   }
   return false;
}

GPtrArray *
expression_translate(const char *text, expression_resolver *resolve, void *data,
                     struct expression_mistake *mistake)
{
   g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
   g_autoptr(GArray) pending =
      g_array_new(false, false, sizeof(struct pending));
   struct parser parser = {text, words, pending, resolve, data, mistake};
   return take_all(&parser) ? g_steal_pointer(&words) : NULL;
}
