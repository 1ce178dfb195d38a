/* SPDX-License-Identifier: MIT */

#include "recording.h"

/* How many unused struct recording (the layer's list of a command buffer's
 * contents) a device keeps for reuse. Most programs record their command
 * buffers anew for each frame, and reusing a struct saves growing its arrays
 * again.
 */
#define MAX_SPARES 64

struct recording *
recording_new(struct device *device)
{
   pthread_mutex_lock(&device->spares_lock);
   struct recording *recording = device->spare_recordings;
   if (recording) {
      device->spare_recordings = recording->next_spare;
      device->spare_recording_count--;
   }
   pthread_mutex_unlock(&device->spares_lock);

   if (!recording && !(recording = calloc(1, sizeof(*recording))))
      return NULL;
   recording->references = 1;
   recording->device = device;
   return recording;
}

static void
destroy(struct recording *recording)
{
   free(recording->events.items);
   free(recording->texts.items);
   free(recording->pipelines.items);
   free(recording->secondaries.items);
   for (unsigned kind = 0; kind < QUERY_KIND_COUNT; kind++)
      free(recording->blocks[kind].items);
   free(recording);
}

#define EMPTIED(array)                                                         \
   {                                                                           \
      (array).items, 0, (array).capacity                                       \
   }

static void
keep_as_spare(struct device *device, struct recording *recording)
{
   const struct recording empty = {
      .events = EMPTIED(recording->events),
      .texts = EMPTIED(recording->texts),
      .pipelines = EMPTIED(recording->pipelines),
      .secondaries = EMPTIED(recording->secondaries),
      .blocks = {EMPTIED(recording->blocks[QUERY_TIMESTAMP]),
                 EMPTIED(recording->blocks[QUERY_FRAGMENTS]),
                 EMPTIED(recording->blocks[QUERY_GEOMETRY])},
   };
   *recording = empty;

   pthread_mutex_lock(&device->spares_lock);
   const bool has_room = device->spare_recording_count < MAX_SPARES;
   if (has_room) {
      recording->next_spare = device->spare_recordings;
      device->spare_recordings = recording;
      device->spare_recording_count++;
   }
   pthread_mutex_unlock(&device->spares_lock);
   if (!has_room)
      destroy(recording);
}

void
recording_unref(struct recording *recording)
{
   if (!recording || --recording->references)
      return;

   ARRAY_FOR_EACH(pipeline, &recording->pipelines)
      pipeline_unref(*pipeline);
   ARRAY_FOR_EACH(secondary, &recording->secondaries)
      recording_unref(*secondary);
   for (unsigned kind = 0; kind < QUERY_KIND_COUNT; kind++)
      query_blocks_give_back(recording->device, kind,
                             recording->blocks[kind].items,
                             recording->blocks[kind].count);
   keep_as_spare(recording->device, recording);
}

void
recordings_free_spares(struct device *device)
{
   while (device->spare_recordings) {
      struct recording *recording = device->spare_recordings;
      device->spare_recordings = recording->next_spare;
      destroy(recording);
   }
}

struct event *
recording_add(struct recording *recording, enum event_type type)
{
   struct event *event = array_push(&recording->events);
   recording->lost_events |= !event;
   if (event) {
      event->type = type;
      event->timestamp = NO_QUERY;
   }
   return event;
}

uint32_t
recording_keep_text(struct recording *recording, const char *text)
{
   const uint32_t place = recording->texts.count;
   const size_t length = strnlen(text, SPOOL_MAX_TEXT_B - 1);
   for (size_t i = 0; i <= length; i++) {
      char *next = array_push(&recording->texts);
      if (!next) {
         recording->texts.count = place;
         return UINT32_MAX;
      }
      *next = (char)(i < length ? text[i] : 0);
   }
   return place;
}

const char *
recording_text(const struct recording *recording, uint32_t place)
{
   return place < recording->texts.count ? recording->texts.items + place : "";
}

struct query
recording_take_queries(struct recording *recording, enum query_kind kind,
                       uint32_t count)
{
   struct query_block **last = array_last(&recording->blocks[kind]);
   if (!last || (*last)->used + count > BLOCK_QUERIES) {
      last = array_push(&recording->blocks[kind]);
      if (!last || !(*last = query_block_take(recording->device, kind))) {
         recording->blocks[kind].count -= last != NULL;
         return (struct query){.number = NO_QUERY};
      }
   }

   struct query_block *block = *last;
   const struct query query = {
      (recording->blocks[kind].count - 1) * BLOCK_QUERIES + block->used,
      block->pool, block->first + block->used};
   if (kind == QUERY_TIMESTAMP)
      block->extra_views |= ((UINT64_C(1) << count) - 2) << block->used;
   block->used += count;
   return query;
}

uint32_t
recording_first_word(const struct recording *recording, enum query_kind kind)
{
   uint32_t word = 0;
   for (unsigned before = 0; before < kind; before++) {
      struct query_block **last = array_last(&recording->blocks[before]);
      if (last)
         word += query_words(before) *
                 ((recording->blocks[before].count - 1) * BLOCK_QUERIES +
                  (*last)->used);
   }
   return word;
}

bool
recording_next_range(const struct recording *recording,
                     struct query_range *range)
{
   while (range->next_block == recording->blocks[range->kind].count) {
      if (++range->kind == QUERY_KIND_COUNT)
         return false;
      range->next_block = 0;
   }

   struct query_block *const *blocks = recording->blocks[range->kind].items;
   range->pool = blocks[range->next_block]->pool;
   range->first = blocks[range->next_block]->first;
   range->count = 0;
   range->first_word =
      recording_first_word(recording, range->kind) +
      range->next_block * BLOCK_QUERIES * query_words(range->kind);
   while (range->next_block < recording->blocks[range->kind].count &&
          blocks[range->next_block]->pool == range->pool &&
          blocks[range->next_block]->first == range->first + range->count)
      range->count += blocks[range->next_block++]->used;
   return true;
}

static bool
is_extra_view(const struct recording *recording,
              const struct query_range *range, uint32_t index)
{
   if (range->kind != QUERY_TIMESTAMP)
      return false;
   const uint32_t number = range->first_word + index;
   const struct query_block *block =
      recording->blocks[QUERY_TIMESTAMP].items[number / BLOCK_QUERIES];
   return block->extra_views >> number % BLOCK_QUERIES & 1;
}

bool
recording_next_part(const struct recording *recording,
                    const struct query_range *range, struct query_range *part)
{
   uint32_t start = part->count ? part->first + part->count - range->first : 0;
   while (start < range->count && is_extra_view(recording, range, start))
      start++;
   uint32_t end = start;
   while (end < range->count && !is_extra_view(recording, range, end))
      end++;

   *part = *range;
   part->first += start;
   part->count = end - start;
   part->first_word += start * query_words(range->kind);
   return part->count;
}
