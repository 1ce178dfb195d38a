/* SPDX-License-Identifier: MIT */

#include "trace_scanner.h"

#define OLDEST_VERSION     4
#define PROPERTIES_VERSION 6
#define NEWEST_VERSION     6

/* Sanity limits, which only a damaged file exceeds. */
#define MAX_ID         (1 << 20)
#define MAX_DEPTH      32
#define MAX_NAME_B     128
#define MAX_OPEN_CALLS 1024

enum event {
   EVENT_ENTER,
   EVENT_LEAVE,
};

enum detail {
   DETAIL_END,
   DETAIL_ARGUMENT,
   DETAIL_RESULT,
   DETAIL_THREAD,
   DETAIL_BACKTRACE,
   DETAIL_FLAGS,
};

/* A trace can contain backtraces, in which a stack frame is a list of fields
 * that each start with a type number. Fields of the types 1 to
 * LAST_FRAME_STRING hold a string, and those of higher types hold a number.
 */
#define LAST_FRAME_STRING 3

enum value_type {
   VALUE_NULL,
   VALUE_FALSE,
   VALUE_TRUE,
   VALUE_NEGATIVE,
   VALUE_UNSIGNED,
   VALUE_FLOAT,
   VALUE_DOUBLE,
   VALUE_STRING,
   VALUE_BLOB,
   VALUE_ENUM,
   VALUE_BITMASK,
   VALUE_ARRAY,
   VALUE_STRUCT,
   VALUE_POINTER,
   VALUE_PAIR,
   VALUE_WIDE_STRING,
};

/* A signature describes a function or a type. The file contains it in full the
 * first time its id is used, and only the id after that. Functions, enums and
 * so on each have their own range of ids.
 */
enum signature_kind {
   OF_FUNCTION,
   OF_ENUM,
   OF_BITMASK,
   OF_STRUCT,
   OF_FRAME,
   SIGNATURE_KIND_COUNT,
};

struct signature {
   bool is_known;
   uint64_t member_count;
   void *function;
};

struct scanner {
   struct trace_stream *stream;
   const struct trace_visitor *visitor;
   GArray *signatures[SIGNATURE_KIND_COUNT];
   uint32_t call_count;
   bool has_seen_enough;

   /* A trace records a call's start and its return as separate events. These
    * are the calls whose start has been read but not yet their return, for the
    * functions that "visitor" is interested in. Each thread of the traced
    * program has at most one such call.
    */
   struct trace_call open[MAX_OPEN_CALLS];
   unsigned open_count;
};

#define REPEAT(stream, count)                                                  \
   for (uint64_t left = (count); left && !(stream)->has_ended; left--)

static void
skip_string(struct trace_stream *stream)
{
   trace_stream_skip(stream, trace_stream_number(stream));
}

/* Reads the id of a signature (a trace's description of a function or type),
 * and sets *place to its entry. Returns true if the id is new, in which case
 * the signature itself follows in the stream. *place is valid only until the
 * next id of this kind is read.
 */
static bool
read_id(struct scanner *scanner, enum signature_kind kind,
        struct signature **place)
{
   GArray *signatures = scanner->signatures[kind];
   uint64_t id = trace_stream_number(scanner->stream);
   if (id >= MAX_ID) {
      trace_stream_end(scanner->stream);
      id = 0;
   }
   if (id >= signatures->len)
      g_array_set_size(signatures, id + 1);

   *place = &g_array_index(signatures, struct signature, id);
   const bool is_new = !(*place)->is_known;
   (*place)->is_known = true;
   return is_new;
}

/* Skips an enum or bitmask value in the trace. At the type's first use, the
 * names and values of all its constants come first, and are skipped too. An
 * enum has one extra byte before each value, and a bitmask does not.
 */
static void
skip_constant(struct scanner *scanner, enum signature_kind kind)
{
   struct trace_stream *stream = scanner->stream;
   struct signature *signature;
   if (read_id(scanner, kind, &signature)) {
      REPEAT(stream, trace_stream_number(stream)) {
         skip_string(stream);
         trace_stream_skip(stream, kind == OF_ENUM);
         trace_stream_number(stream);
      }
   }
   trace_stream_skip(stream, kind == OF_ENUM);
   trace_stream_number(stream);
}

static uint64_t
read_member_count(struct scanner *scanner)
{
   struct trace_stream *stream = scanner->stream;
   struct signature *signature;
   if (read_id(scanner, OF_STRUCT, &signature)) {
      skip_string(stream);
      signature->member_count = trace_stream_number(stream);
      REPEAT(stream, signature->member_count)
         skip_string(stream);
   }
   return signature->member_count;
}

/* Reads one argument or result of a traced call. Unless "names" is NULL, it
 * appends to that array the unsigned integers that could be the names of new GL
 * objects. Those are the ones with a "depth" above 0: elements of arrays and
 * structs, and the call's result, for which the caller passes 1. A plain
 * argument has depth 0, and is never a new name.
 */
static void
read_value(struct scanner *scanner, GArray *names, unsigned depth)
{
   struct trace_stream *stream = scanner->stream;
   uint64_t part_count = 0;

   switch (depth < MAX_DEPTH ? trace_stream_byte(stream) : -1) {
   case VALUE_NULL:
   case VALUE_FALSE:
   case VALUE_TRUE:
      break;
   case VALUE_NEGATIVE:
   case VALUE_POINTER:
      trace_stream_number(stream);
      break;
   case VALUE_UNSIGNED: {
      const uint32_t name = trace_stream_number(stream);
      if (names && depth)
         g_array_append_val(names, name);
      break;
   }
   case VALUE_FLOAT:
      trace_stream_skip(stream, sizeof(float));
      break;
   case VALUE_DOUBLE:
      trace_stream_skip(stream, sizeof(double));
      break;
   case VALUE_STRING:
   case VALUE_BLOB:
      skip_string(stream);
      break;
   case VALUE_WIDE_STRING:
      REPEAT(stream, trace_stream_number(stream))
         trace_stream_number(stream);
      break;
   case VALUE_ENUM:
      skip_constant(scanner, OF_ENUM);
      break;
   case VALUE_BITMASK:
      skip_constant(scanner, OF_BITMASK);
      break;
   case VALUE_ARRAY:
      part_count = trace_stream_number(stream);
      break;
   case VALUE_STRUCT:
      part_count = read_member_count(scanner);
      break;
   case VALUE_PAIR:
      part_count = 2;
      break;
   default:
      trace_stream_end(stream);
   }

   REPEAT(stream, part_count)
      read_value(scanner, names, depth + 1);
}

static void
skip_stack_frame(struct scanner *scanner)
{
   struct signature *signature;
   if (!read_id(scanner, OF_FRAME, &signature))
      return;

   for (uint8_t detail; (detail = trace_stream_byte(scanner->stream));) {
      if (detail <= LAST_FRAME_STRING)
         skip_string(scanner->stream);
      else
         trace_stream_number(scanner->stream);
   }
}

static void
read_details(struct scanner *scanner, GArray *names)
{
   struct trace_stream *stream = scanner->stream;
   for (;;) {
      switch (trace_stream_byte(stream)) {
      case DETAIL_END:
         return;
      case DETAIL_ARGUMENT:
         trace_stream_number(stream);
         read_value(scanner, names, 0);
         break;
      case DETAIL_RESULT:
         read_value(scanner, names, 1);
         break;
      case DETAIL_THREAD:
      case DETAIL_FLAGS:
         trace_stream_number(stream);
         break;
      case DETAIL_BACKTRACE:
         REPEAT(stream, trace_stream_number(stream))
            skip_stack_frame(scanner);
         break;
      default:
         trace_stream_end(stream);
      }
   }
}

static void *
read_function(struct scanner *scanner)
{
   struct trace_stream *stream = scanner->stream;
   struct signature *signature;
   if (!read_id(scanner, OF_FUNCTION, &signature))
      return signature->function;

   char name[MAX_NAME_B] = "";
   size_t length = 0;
   REPEAT(stream, trace_stream_number(stream)) {
      const char letter = (char)trace_stream_byte(stream);
      if (length + 1 < sizeof(name))
         name[length++] = letter;
   }
   REPEAT(stream, trace_stream_number(stream))
      skip_string(stream);

   const struct trace_visitor *visitor = scanner->visitor;
   signature->function = visitor->find_function(name, visitor->data);
   return signature->function;
}

static void
enter_call(struct scanner *scanner)
{
   trace_stream_number(scanner->stream); /* skip the thread id */
   void *function = read_function(scanner);
   const uint32_t number = scanner->call_count++;
   if (!function || scanner->open_count == MAX_OPEN_CALLS) {
      read_details(scanner, NULL);
      return;
   }

   struct trace_call *call = &scanner->open[scanner->open_count++];
   call->function = function;
   call->number = number;
   if (!call->names)
      call->names = g_array_new(false, false, sizeof(uint32_t));
   g_array_set_size(call->names, 0);
   read_details(scanner, call->names);
}

static void
leave_call(struct scanner *scanner)
{
   const uint64_t number = trace_stream_number(scanner->stream);
   struct trace_call *call = NULL;
   for (unsigned i = scanner->open_count; !call && i-- > 0;)
      call = scanner->open[i].number == number ? &scanner->open[i] : NULL;

   read_details(scanner, call ? call->names : NULL);
   if (!call)
      return;
   scanner->has_seen_enough =
      !scanner->visitor->visit(call, scanner->visitor->data);
   if (scanner->has_seen_enough)
      trace_stream_end(scanner->stream);

   /* Remove the call from the open ones. Its entry moves just past the end, so
    * that the next call can reuse its "names" array.
    */
   const struct trace_call ended = *call;
   struct trace_call *last = &scanner->open[--scanner->open_count];
   for (; call < last; call++)
      call[0] = call[1];
   *last = ended;
}

static bool
read_header(struct trace_stream *stream)
{
   const uint64_t version = trace_stream_number(stream);
   if (version < OLDEST_VERSION || version > NEWEST_VERSION)
      return false;

   /* Skip the header's second version number, and the properties, which are
    * pairs of a name and a value.
    */
   if (version >= PROPERTIES_VERSION) {
      trace_stream_number(stream);
      for (uint64_t name_B; (name_B = trace_stream_number(stream));) {
         trace_stream_skip(stream, name_B);
         skip_string(stream);
      }
   }
   return true;
}

enum trace_end
trace_scan(struct trace_stream *stream, const struct trace_visitor *visitor)
{
   if (!read_header(stream))
      return TRACE_OF_OTHER_VERSION;

   struct scanner scanner = {.stream = stream, .visitor = visitor};
   for (unsigned kind = 0; kind < SIGNATURE_KIND_COUNT; kind++)
      scanner.signatures[kind] =
         g_array_new(false, true, sizeof(struct signature));

   /* The trace is complete only if the data ends between two events. */
   bool is_complete = false;
   while (!stream->has_ended) {
      const uint8_t event = trace_stream_byte(stream);
      if (stream->has_ended)
         is_complete = !stream->is_truncated;
      else if (event == EVENT_ENTER)
         enter_call(&scanner);
      else if (event == EVENT_LEAVE)
         leave_call(&scanner);
      else
         trace_stream_end(stream);
   }

   /* Some calls may never have returned. apitrace's player replays those after
    * all other calls, so visit them last too.
    */
   for (unsigned i = 0; i < scanner.open_count; i++)
      visitor->visit(&scanner.open[i], visitor->data);

   for (unsigned kind = 0; kind < SIGNATURE_KIND_COUNT; kind++)
      g_array_unref(scanner.signatures[kind]);
   for (unsigned i = 0; i < MAX_OPEN_CALLS && scanner.open[i].names; i++)
      g_array_unref(scanner.open[i].names);
   return is_complete || scanner.has_seen_enough ? TRACE_COMPLETE
                                                 : TRACE_CUT_SHORT;
}
