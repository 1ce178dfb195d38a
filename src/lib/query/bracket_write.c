/* SPDX-License-Identifier: MIT */

/*
 * Writes the GPU commands that begin and end a "bracket", which is one
 * measurement with a query, and initializes the memory in which those commands
 * store the counters.
 */

#include "query.h"

#include <inttypes.h>

#include "util/os_time.h"

static_assert(sizeof(struct bracket_head) <= OA_REPORT_ALIGNMENT_B,
              "the head comes before the first snapshot");

static const uint32_t report_ids[] = {
   [BRACKET_BEGIN] = 0xc0c5000b,
   [BRACKET_END] = 0xc0c5000e,
};

struct placement {
   const struct crocus_perf_target *target;
   size_t relocation_count;
};

static uint64_t
place(void *data, const uint32_t *field, const void *wanted)
{
   struct placement *placement = data;
   const struct crocus_perf_target *target = placement->target;
   const uint32_t offset_B =
      (const char *)wanted - (const char *)target->memory;

   if (target->relocations) {
      target->relocations[placement->relocation_count++] =
         (struct crocus_perf_relocation){
            .command_offset_B =
               (const char *)field - (const char *)target->commands,
            .memory_offset_B = offset_B,
         };
   }
   return target->memory_address + offset_B;
}

static enum crocus_perf_status
check_room(const char *name, size_t given, size_t needed)
{
   if (given < needed)
      return lib_fail(CROCUS_PERF_TOO_SMALL, "%s is %zu, but %zu are needed",
                      name, given, needed);
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
check_pointer(const char *name, const void *pointer, unsigned alignment_B)
{
   if (!pointer || (uintptr_t)pointer % alignment_B)
      return lib_fail(CROCUS_PERF_INVALID,
                      "%s is NULL or not aligned to %u bytes", name,
                      alignment_B);
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
check_address(const struct crocus_perf_query *query, uint64_t address)
{
   const unsigned bits = query->device->core.generation->address_bits;
   const uint64_t limit = UINT64_C(1) << bits;
   const uint64_t low = address % limit;

   /* Accept a 48-bit address in canonical (sign-extended) form too, since the
    * kernel returns addresses that way.
    */
   const bool in_range =
      (address == low ||
       (bits == 48 && address == util_sign_extend(low, 48))) &&
      low + query->info.memory_B <= limit;

   if (address % OA_REPORT_ALIGNMENT_B || !in_range)
      return lib_fail(
         CROCUS_PERF_INVALID,
         "memory_address 0x%" PRIx64
         " must be a multiple of %u, and fit in the GPU's %u bits of address",
         address, OA_REPORT_ALIGNMENT_B, bits);
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
check_target(const struct crocus_perf_query *query,
             const struct crocus_perf_target *given, enum bracket_end end,
             struct crocus_perf_target *target)
{
   const struct crocus_perf_query_info *info = &query->info;
   const bool begins = end == BRACKET_BEGIN;
   enum crocus_perf_status status =
      lib_copy_struct(target, sizeof(*target), given, "crocus_perf_target");

   if (status ||
       (status = check_room("commands_B", target->commands_B,
                            begins ? info->begin_commands_B
                                   : info->end_commands_B)) ||
       (status = check_room("memory_B", target->memory_B, info->memory_B)) ||
       (target->relocations &&
        (status = check_room("relocation_capacity", target->relocation_capacity,
                             begins ? info->begin_relocation_count
                                    : info->end_relocation_count))) ||
       (status = check_pointer("commands", target->commands, 4)) ||
       (status = check_pointer("memory", target->memory, 8)))
      return status;
   return check_address(query, target->memory_address);
}

enum crocus_perf_status
bracket_check(const struct crocus_perf_query *query, const void *memory)
{
   const struct bracket_head *head = memory;
   const enum crocus_perf_status status = check_pointer("memory", memory, 8);

   if (status == CROCUS_PERF_OK &&
       (head->tag != query->tag || head->set < OA_NO_SET ||
        head->set >= query->device->core.metrics.platform->set_count))
      return lib_fail(CROCUS_PERF_INVALID,
                      "the memory holds no bracket that this query began; pass "
                      "the memory that crocus_perf_query_write_begin() got");
   return status;
}

/* Fails unless the query is enabled. If "head" is not NULL, it also makes sure
 * that the i915 perf stream is running, and fills in *head for a new
 * measurement, with the present metric set and time.
 */
static enum crocus_perf_status
check_enabled(struct crocus_perf_query *query, struct bracket_head *head)
{
   enum crocus_perf_status status = CROCUS_PERF_OK;

   simple_mtx_lock(&query->lock);
   if (query->enables == 0) {
      status = lib_fail(
         CROCUS_PERF_INVALID,
         "the query is not enabled; call crocus_perf_query_enable() first");
   } else if (head) {
      *head = (struct bracket_head){
         .tag = query->tag,
         .prepared_ns = os_time_get_nano(),
         .set = query->stream.set,
         .without_samples = query->stream.without_samples,
      };
      if (query->reader)
         status = lib_core_status(oa_reader_before_external_batch(
            query->reader, &head->issued_ticks));
   }
   simple_mtx_unlock(&query->lock);
   return status;
}

static enum crocus_perf_status
prepare(struct crocus_perf_query *query, void *memory)
{
   struct bracket_head head;
   const enum crocus_perf_status status = check_enabled(query, &head);
   if (status)
      return status;

   memset(memory, 0, query->info.memory_B);
   *(struct bracket_head *)memory = head;
   for (enum bracket_end end = BRACKET_BEGIN; end <= BRACKET_END; end++) {
      const struct oa_snapshot snapshot = bracket_snapshot(query, memory, end);
      oa_snapshot_clear(&snapshot, report_ids[end]);
   }
   return CROCUS_PERF_OK;
}

static void
emit(const struct crocus_perf_query *query,
     const struct crocus_perf_target *target, enum bracket_end end)
{
   const struct oa_snapshot snapshot =
      bracket_snapshot(query, target->memory, end);
   struct placement placement = {.target = target};

   oa_snapshot_emit(&query->device->core, &snapshot, report_ids[end],
                    target->commands, place, &placement);
}

enum crocus_perf_status
crocus_perf_query_write_begin(struct crocus_perf_query *query,
                              const struct crocus_perf_target *given)
{
   struct crocus_perf_target target;
   enum crocus_perf_status status =
      check_target(query, given, BRACKET_BEGIN, &target);
   if (status || (status = prepare(query, target.memory)))
      return status;

   emit(query, &target, BRACKET_BEGIN);
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
crocus_perf_query_write_end(struct crocus_perf_query *query,
                            const struct crocus_perf_target *given)
{
   struct crocus_perf_target target;
   enum crocus_perf_status status =
      check_target(query, given, BRACKET_END, &target);
   if (status || (status = check_enabled(query, NULL)) ||
       (status = bracket_check(query, target.memory)))
      return status;

   emit(query, &target, BRACKET_END);
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
crocus_perf_query_rearm(struct crocus_perf_query *query, void *memory)
{
   const enum crocus_perf_status status = bracket_check(query, memory);
   return status ? status : prepare(query, memory);
}
