/* SPDX-License-Identifier: MIT */

#include "sample_store.h"

#include <fcntl.h>
#include <unistd.h>

#define BLOCK_LENGTH 128

struct block {
   double start_ns;
   double end_ns;
   int64_t offset_B;
   GArray *samples; /* NULL once the block has been written to the file */
   unsigned length;
};

struct sample_store {
   GPtrArray *threads; /* for each thread, a GArray of struct block */
   int fd;
   int64_t file_B;
   double shift_ns; /* added to the stored times whenever they are read */
};

static void
clear_block(void *data)
{
   const struct block *block = data;
   if (block->samples)
      g_array_unref(block->samples);
}

struct sample_store *
sample_store_new(void)
{
   struct sample_store *store = g_new0(struct sample_store, 1);
   store->threads =
      g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
   store->fd = -1;
   return store;
}

void
sample_store_free(struct sample_store *store)
{
   if (!store)
      return;
   if (store->fd >= 0)
      close(store->fd);
   g_ptr_array_unref(store->threads);
   g_free(store);
}

static struct block *
last_block(const GArray *blocks)
{
   return blocks && blocks->len
             ? &g_array_index(blocks, struct block, blocks->len - 1)
             : NULL;
}

/* Moves the block's samples to the temporary file. If they cannot be written,
 * they stay in memory, so nothing is lost.
 */
static void
move_to_file(struct sample_store *store, struct block *block)
{
   if (!block || !block->samples)
      return;
   if (store->fd < 0) {
      g_autofree char *path =
         g_build_filename(g_get_tmp_dir(), "crocus-samples-XXXXXX", NULL);
      store->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
      if (store->fd < 0)
         return;
      unlink(path);
   }

   const ssize_t size_B = (ssize_t)(block->length * sizeof(struct sample));
   if (pwrite(store->fd, block->samples->data, size_B, store->file_B) != size_B)
      return;
   block->offset_B = store->file_B;
   store->file_B += size_B;
   g_array_unref(block->samples);
   block->samples = NULL;
}

static bool
continues(const struct sample *last, const struct sample *next)
{
   return last->start_ns + last->duration_ns == next->start_ns &&
          last->state == next->state && last->wait == next->wait &&
          last->waits_for == next->waits_for && last->stack == next->stack;
}

void
sample_store_add(struct sample_store *store, const struct sample *sample)
{
   while (store->threads->len <= sample->thread) {
      GArray *blocks = g_array_new(false, false, sizeof(struct block));
      g_array_set_clear_func(blocks, clear_block);
      g_ptr_array_add(store->threads, blocks);
   }
   GArray *blocks = store->threads->pdata[sample->thread];
   struct block *block = last_block(blocks);
   struct sample *last =
      block && block->samples
         ? &g_array_index(block->samples, struct sample, block->length - 1)
         : NULL;

   if (last && continues(last, sample)) {
      last->duration_ns += sample->duration_ns;
      last->count += sample->count;
   } else {
      if (!last || block->length == BLOCK_LENGTH) {
         move_to_file(store, block);
         const struct block fresh = {
            .start_ns = sample->start_ns,
            .samples = g_array_new(false, false, sizeof(struct sample)),
         };
         block = last_block(g_array_append_val(blocks, fresh));
      }
      g_array_append_val(block->samples, *sample);
      block->length++;
   }
   block->end_ns = sample->start_ns + sample->duration_ns;
}

void
sample_store_end_thread(struct sample_store *store, int64_t thread)
{
   move_to_file(store, last_block(list_at(store->threads, thread)));
}

void
sample_store_shift(struct sample_store *store, double by_ns)
{
   store->shift_ns += by_ns;
}

double
sample_store_end_ns(const struct sample_store *store, int64_t thread)
{
   const struct block *last = last_block(list_at(store->threads, thread));
   return last ? last->end_ns + store->shift_ns : -INFINITY;
}

/* Returns the index of the first block that ends after time_ns. */
static unsigned
find_block(const GArray *blocks, double time_ns)
{
   unsigned low = 0, high = blocks->len;
   while (low < high) {
      const unsigned middle = low + (high - low) / 2;
      if (g_array_index(blocks, struct block, middle).end_ns > time_ns)
         high = middle;
      else
         low = middle + 1;
   }
   return low;
}

static void
visit_clipped(struct sample sample, double from_ns, double to_ns,
              sample_visitor *visit, void *data)
{
   const double start_ns = MAX(sample.start_ns, from_ns);
   const double end_ns = MIN(sample.start_ns + sample.duration_ns, to_ns);
   if (end_ns <= start_ns)
      return;

   /* sample.count is the number of times that the thread was observed. Reduce
    * it in proportion to the part of the sample that is kept. The count is
    * rounded at both ends of that part and then subtracted, so that the counts
    * of adjacent time ranges add up to the original count.
    */
   const double per_ns = (double)sample.count / sample.duration_ns;
   sample.count = llround((end_ns - sample.start_ns) * per_ns) -
                  llround((start_ns - sample.start_ns) * per_ns);
   sample.start_ns = start_ns;
   sample.duration_ns = end_ns - start_ns;
   visit(&sample, data);
}

void
sample_store_read(struct sample_store *store, int64_t thread, double from_ns,
                  double to_ns, sample_visitor *visit, void *data)
{
   const GArray *blocks = list_at(store->threads, thread);
   if (!blocks)
      return;

   struct sample loaded[BLOCK_LENGTH];
   for (unsigned i = find_block(blocks, from_ns - store->shift_ns);
        i < blocks->len; i++) {
      const struct block *block = &g_array_index(blocks, struct block, i);
      const ssize_t size_B = (ssize_t)(block->length * sizeof(struct sample));
      if (block->start_ns + store->shift_ns >= to_ns ||
          (!block->samples &&
           pread(store->fd, loaded, size_B, block->offset_B) != size_B))
         return;

      const struct sample *samples =
         block->samples ? (const void *)block->samples->data : loaded;
      for (unsigned j = 0; j < block->length; j++) {
         struct sample sample = samples[j];
         sample.start_ns += store->shift_ns;
         visit_clipped(sample, from_ns, to_ns, visit, data);
      }
   }
}

double
sample_store_distance_ns(const struct sample_store *store, int64_t thread,
                         double time_ns)
{
   const GArray *blocks = list_at(store->threads, thread);
   const struct block *last = last_block(blocks);
   if (!last)
      return INFINITY;
   const double start_ns = g_array_index(blocks, struct block, 0).start_ns;
   time_ns -= store->shift_ns;
   return fmax(0, fmax(start_ns - time_ns, time_ns - last->end_ns));
}
