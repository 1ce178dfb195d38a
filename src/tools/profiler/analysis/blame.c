/* SPDX-License-Identifier: MIT */

#include "blame.h"

#include <inttypes.h>

/* This threshold is used to pick the function to blame for some time, such as a
 * slow frame's. The costliest function is picked at once if its own code has at
 * least this share of that time. Otherwise the call tree is searched for a
 * caller that covers more of the time. The report also names a library function
 * if the blamed function spends more than this share of its time in it.
 */
#define MAJORITY 0.5

/* The function to blame for some time is searched for from the root of the call
 * tree downwards. The search moves from a function to its costliest callee if
 * the callee has at least this share of the function's time, and more time than
 * the function's own code.
 */
#define LEAST_CALLEE_SHARE (1 / 3.0)

/* If it is unclear which thread another one waited for, the report lists those
 * whose work accounts for at least this share of the wait. */
#define LEAST_CANDIDATE_SHARE 0.1
#define MOST_CANDIDATES       4

/* When a function is blamed for time in the driver, the report names that
 * function's costliest API call. If that call has less than this share of the
 * function's time, the report adds "and other calls". */
#define MOST_OF_THE_CALLS 0.75

#define MOST_LOST    0.75
#define MOST_CALLERS 16

/* The summed time and number of the stack samples that have something in
 * common, such as their thread or function. `key` is the index of that thread
 * or function, and may be NONE. */
struct tally {
   int64_t key;
   double ns;
   double count;
};

static GHashTable *
tallies_new(void)
{
   return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static struct tally *
tally_of(GHashTable *tallies, int64_t key)
{
   struct tally *tally = g_hash_table_lookup(tallies, &key);
   if (!tally) {
      tally = g_memdup2(&(struct tally){key}, sizeof(*tally));
      g_hash_table_add(tallies, tally);
   }
   return tally;
}

static void
tally_add(GHashTable *tallies, int64_t key, double ns, double count)
{
   struct tally *tally = tally_of(tallies, key);
   tally->ns += ns;
   tally->count += count;
}

/* Whether `a` has more time than `b`. Ties go to the lower key, so that the
 * result does not depend on a hash table's order. */
static bool
is_larger(const struct tally *a, const struct tally *b)
{
   return a->ns > b->ns || (a->ns == b->ns && a->key < b->key);
}

/* Returns the entry with the most time. The result's key is NONE if no entry
 * has a time above 0. */
static struct tally
largest_of(GHashTable *tallies)
{
   struct tally largest = {NONE};
   GHashTableIter iterator;
   g_hash_table_iter_init(&iterator, tallies);
   for (void *tally; g_hash_table_iter_next(&iterator, &tally, NULL);) {
      if (is_larger(tally, &largest))
         largest = *(struct tally *)tally;
   }
   return largest;
}

#define FOR_EACH_CLUE(clue, clues)                                             \
   for (const struct clue *(clue) = (const void *)(clues)->data;               \
        (clues)->len &&                                                        \
        (clue) < &g_array_index(clues, struct clue, (clues)->len);             \
        (clue)++)

typedef int64_t clue_key(const struct code_map *map, const struct clue *clue);

static int64_t
thread_key(const struct code_map *map, const struct clue *clue)
{
   return clue->thread;
}

static int64_t
function_key(const struct code_map *map, const struct clue *clue)
{
   return code_map_function(map, clue->stack);
}

static int64_t
responsible_key(const struct code_map *map, const struct clue *clue)
{
   return code_map_facts(map, clue->stack)->responsible;
}

/* Returns the address of the API call's name as a key. Equal names are stored
 * only once, so the address identifies the call. */
static int64_t
call_key(const struct code_map *map, const struct clue *clue)
{
   return (intptr_t)code_map_facts(map, clue->stack)->call;
}

static int64_t
library_key(const struct code_map *map, const struct clue *clue)
{
   return code_map_facts(map, clue->stack)->library_function;
}

static int64_t
waiting_key(const struct code_map *map, const struct clue *clue)
{
   return code_map_facts(map, clue->waiting_stack)->responsible;
}

static int64_t
guess_key(const struct code_map *map, const struct clue *clue)
{
   return clue->is_guess;
}

static GHashTable *
tally_by(const struct code_map *map, const GArray *clues, clue_key *key)
{
   GHashTable *tallies = tallies_new();
   FOR_EACH_CLUE(clue, clues)
      tally_add(tallies, key(map, clue), clue->ns, clue->count);
   return tallies;
}

static struct tally
largest_by(const struct code_map *map, const GArray *clues, clue_key *key)
{
   g_autoptr(GHashTable) tallies = tally_by(map, clues, key);
   return largest_of(tallies);
}

static GArray *
clues_with(const struct code_map *map, const GArray *clues, clue_key *key,
           int64_t value)
{
   GArray *kept = g_array_new(false, false, sizeof(struct clue));
   FOR_EACH_CLUE(clue, clues) {
      if (key(map, clue) == value)
         g_array_append_val(kept, *clue);
   }
   return kept;
}

static double
time_of(const GArray *clues)
{
   double ns = 0;
   FOR_EACH_CLUE(clue, clues)
      ns += clue->ns;
   return ns;
}

/* Walks down the call tree from its root, for as long as one callee has a large
 * share of its caller's time. That finds a function whose time is spread over
 * many small callees. `clues` are the stack samples that make up the tree, and
 * `whole_ns` is their summed time. The result's `key` is the index of the call
 * stack at which the walk stopped, or NONE. */
static struct tally
descend(const struct code_map *map, const GArray *clues, double whole_ns)
{
   g_autoptr(GHashTable) own = tally_by(map, clues, responsible_key);
   g_autoptr(GHashTable) inclusive = tallies_new();
   GHashTableIter iterator;
   void *item;
   g_hash_table_iter_init(&iterator, own);
   while (g_hash_table_iter_next(&iterator, &item, NULL)) {
      const struct tally *leaf = item;
      for (int64_t at = leaf->key; at != NONE; at = code_map_caller(map, at))
         tally_add(inclusive, at, leaf->ns, leaf->count);
   }

   for (struct tally found = {NONE, whole_ns};;) {
      struct tally callee = {NONE};
      g_hash_table_iter_init(&iterator, inclusive);
      while (g_hash_table_iter_next(&iterator, &item, NULL)) {
         const struct tally *tally = item;
         if (code_map_caller(map, tally->key) == found.key &&
             is_larger(tally, &callee))
            callee = *tally;
      }
      if (callee.key == NONE || callee.count < LEAST_SAMPLES ||
          callee.ns < LEAST_CALLEE_SHARE * found.ns ||
          callee.ns <= tally_of(own, found.key)->ns)
         return found;
      found = callee;
   }
}

/* Finds the function to blame for the sampled time in `clues`. The result's key
 * is the index of a call stack that ends in that function, or NONE. */
static struct tally
find_function(const struct code_map *map, const GArray *clues)
{
   const double whole_ns = time_of(clues);
   struct tally costliest = largest_by(map, clues, function_key);
   if (costliest.ns < MAJORITY * whole_ns) {
      /* An outermost function is not accepted, because it is of no use to learn
       * that the time is somewhere under main(). */
      const struct tally found = descend(map, clues, whole_ns);
      if (found.key != NONE && code_map_caller(map, found.key) != NONE)
         return found;
   }
   if (costliest.key == NONE || costliest.count < LEAST_SAMPLES)
      return (struct tally){NONE};

   g_autoptr(GArray) own = clues_with(map, clues, function_key, costliest.key);
   costliest.key = largest_by(map, own, responsible_key).key;
   return costliest;
}

static const struct function *
function_at(const struct code_map *map, int64_t stack)
{
   return stack_function(map->stacks, stack_at(map->stacks, stack));
}

static const char *
thread_text(const struct code_map *map, int64_t index)
{
   const struct thread *thread = map->stacks->threads->pdata[index];
   return text_printf("thread %" PRId64 " \"%s\"", thread->id, thread->name);
}

static void
list_candidates(const struct code_map *map, const GArray *clues,
                struct blame *blame)
{
   g_autoptr(GHashTable) threads = tally_by(map, clues, thread_key);
   g_autoptr(GString) lines = g_string_new(NULL);
   const double least_ns = LEAST_CANDIDATE_SHARE * time_of(clues);
   while (blame->candidate_count < MOST_CANDIDATES) {
      const struct tally thread = largest_of(threads);
      if (thread.key == NONE || (lines->len && thread.ns < least_ns))
         break;
      g_hash_table_remove(threads, &thread.key);

      g_autoptr(GArray) own = clues_with(map, clues, thread_key, thread.key);
      const int64_t stack = find_function(map, own).key;
      g_string_append(lines, blame->candidate_count++ ? "\n" : "");
      if (stack != NONE)
         g_string_append_printf(lines, "%s on ", function_at(map, stack)->name);
      g_string_append(lines, text_printable(thread_text(map, thread.key)));
   }
   blame->candidates = text_keep(lines->str);
}

static GArray *
gather(const struct code_map *map, const struct weighted_clues *sets,
       unsigned set_count, struct clue_filter filter)
{
   GArray *clues = g_array_new(false, false, sizeof(struct clue));
   for (const struct weighted_clues *set = sets; set < sets + set_count;
        set++) {
      FOR_EACH_CLUE(clue, set->clues) {
         const char *call = code_map_facts(map, clue->stack)->call;
         if ((clue->scope == IN_TIMED_CALL) != filter.in_timed_call ||
             (!filter.in_timed_call && clue->cause != filter.cause) ||
             (filter.call && g_strcmp0(call, filter.call) != 0))
            continue;
         struct clue weighted = *clue;
         weighted.ns *= set->factor;
         weighted.count *= set->factor > 0;
         g_array_append_val(clues, weighted);
      }
   }
   return clues;
}

/* Removes the samples whose stacks reach no function of the program, as happens
 * in code without unwinding tables. The function to blame is then chosen from
 * the remaining samples. Nothing is removed if the unusable samples have more
 * than the share MOST_LOST of the time. */
static void
drop_lost_stacks(const struct code_map *map, GArray *clues)
{
   g_autoptr(GArray) lost = clues_with(map, clues, responsible_key, NONE);
   if (time_of(lost) > MOST_LOST * time_of(clues))
      return;

   struct clue *items = (void *)clues->data;
   unsigned kept = 0;
   for (unsigned i = 0; i < clues->len; i++) {
      if (responsible_key(map, &items[i]) != NONE)
         items[kept++] = items[i];
   }
   g_array_set_size(clues, kept);
}

struct blame
blame_find(const struct code_map *map, const struct weighted_clues *sets,
           unsigned set_count, struct clue_filter filter)
{
   struct blame blame = {NONE, NONE, .library_function = NONE, NONE};
   g_autoptr(GArray) all = gather(map, sets, set_count, filter);
   drop_lost_stacks(map, all);
   const double whole_ns = time_of(all);
   if (whole_ns <= 0)
      return blame;

   /* The function is chosen before the thread, because a thread pool spreads
    * one function's time over many threads. */
   const struct tally function = find_function(map, all);
   blame.stack = function.key;
   blame.share = fmin(function.ns / whole_ns, 1);

   g_autoptr(GArray) under = g_array_new(false, false, sizeof(struct clue));
   FOR_EACH_CLUE(clue, all) {
      int64_t at = responsible_key(map, clue);
      while (blame.stack != NONE && at != NONE &&
             function_at(map, at) != function_at(map, blame.stack))
         at = code_map_caller(map, at);
      if (blame.stack == NONE || at != NONE)
         g_array_append_val(under, *clue);
   }
   blame.thread = largest_by(map, under, thread_key).key;
   blame.waiting_stack = largest_by(map, under, waiting_key).key;

   const struct tally library = largest_by(map, under, library_key);
   if (library.ns > MAJORITY * time_of(under))
      blame.library_function = library.key;

   const struct tally call = largest_by(map, under, call_key);
   blame.has_other_calls = call.ns < MOST_OF_THE_CALLS * time_of(under);
   FOR_EACH_CLUE(clue, under) {
      if (call_key(map, clue) == call.key)
         blame.call = code_map_facts(map, clue->stack)->call;
   }
   if (largest_by(map, under, guess_key).key == true) {
      g_autoptr(GArray) guesses = clues_with(map, all, guess_key, true);
      list_candidates(map, guesses, &blame);
   }
   return blame;
}

void
blame_fill_culprit(const struct code_map *map, const struct blame *blame,
                   struct culprit *culprit)
{
   const struct thread *thread = list_at(map->stacks->threads, blame->thread);
   if (thread) {
      culprit->thread = thread->id;
      culprit->thread_name = thread->name;
      culprit->candidates = blame->candidates;
   }
   if (blame->stack == NONE)
      return;

   const struct function *function = function_at(map, blame->stack);
   culprit->function = function->name;
   culprit->module = function_module(map->stacks, function)->name;
   culprit->file = function->file;
   culprit->line = function->line;

   g_autoptr(GString) lines = g_string_new(NULL);
   int64_t at = blame->stack;
   for (unsigned i = 0;
        i < MOST_CALLERS && (at = code_map_caller(map, at)) != NONE; i++)
      g_string_append_printf(lines, "%s%s", i ? "\n" : "",
                             text_printable(function_at(map, at)->name));
   culprit->callers = lines->len ? text_keep(lines->str) : NULL;
}

void
blame_describe(const struct code_map *map, const struct blame *blame,
               int64_t usual_thread, GString *text)
{
   const int64_t caller = code_map_caller(map, blame->stack);
   const struct function *library =
      list_at(map->stacks->functions, blame->library_function);
   g_string_append(text, function_at(map, blame->stack)->name);
   if (library)
      g_string_append_printf(text, " (in %s)", library->name);
   if (caller != NONE)
      g_string_append_printf(text, ", called from %s",
                             function_at(map, caller)->name);
   if (blame->thread != usual_thread && blame->thread != NONE)
      g_string_append_printf(text, ", on %s", thread_text(map, blame->thread));

   const struct thread *own = list_at(map->stacks->threads, usual_thread);
   const struct thread *blamed = list_at(map->stacks->threads, blame->thread);
   if (own && blamed && own->process != blamed->process)
      g_string_append(text, " of another process");
}
