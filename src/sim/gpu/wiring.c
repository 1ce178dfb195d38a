/* SPDX-License-Identifier: MIT */

/* Decides what each simulated hardware counter counts. A configuration of the
 * counters consists of three lists of register values, which the kernel calls
 * mux, boolean and flex.
 *
 * The hardware's counters come in the groups A, B, C and PERFCNT. Those of
 * group A have fixed meanings, except that from Gen8 the flex list chooses the
 * meaning of some. The groups B, C and PERFCNT depend on the mux and boolean
 * lists. The simulator compares those two lists with Intel's published
 * configurations (metric sets). It compares the register values and ignores the
 * uuid that names a configuration, so a driver that uploads the wrong registers
 * under the right uuid gets wrong values.
 *
 * If the lists match no set, the groups B, C and PERFCNT count arbitrary
 * values. Haswell then has no counter of clock cycles, because its sets use one
 * of those counters for that. Some sets have a different mux list for each chip
 * revision. If a driver uploads all of a set's mux lists joined together, or
 * the list for another revision, the upload does not match that set.
 */

#include "gpu/wiring.h"

const struct known_set *
known_sets_of_device(unsigned *count)
{
   const char *chipset = sim.device->chipset;
   for (unsigned i = 0; chipset && known_chipsets[i].name; i++) {
      if (!strcmp(known_chipsets[i].name, chipset)) {
         *count = known_chipsets[i].count;
         return known_chipsets[i].sets;
      }
   }
   *count = 0;
   return NULL;
}

static bool
suits_device(const struct known_mux *mux)
{
   return sim.device->revision >= mux->first_revision &&
          sim.device->revision <= mux->last_revision;
}

struct register_list
known_set_mux(const struct known_set *set)
{
   for (unsigned i = 0; i < set->mux_count; i++) {
      if (suits_device(&set->muxes[i]))
         return set->muxes[i].list;
   }
   return (struct register_list){0};
}

int
wiring_flex_index(uint32_t address)
{
   static const uint32_t addresses[FLEX_REGISTERS] = {
      0xe458, 0xe558, 0xe658, 0xe758, 0xe45c, 0xe55c, 0xe65c};

   for (int i = 0; i < FLEX_REGISTERS; i++) {
      if (addresses[i] == address)
         return i;
   }
   return -1;
}

/* Returns a hash (FNV-1a) of two of the lists of register values in a counter
 * configuration. The simulator compares such hashes to find which of Intel's
 * published configurations a program has uploaded. The values of registers
 * 0xe180 and 0x20cc are left out, because the kernel clears a bit in each when
 * it stores a configuration, so they would differ from Intel's.
 */
static uint64_t
hash_lists(const struct register_list *mux, const struct register_list *boolean)
{
   const struct register_list *lists[] = {mux, boolean};
   uint64_t hash = 0xcbf29ce484222325;

   for (unsigned l = 0; l < COUNT_OF(lists); l++) {
      for (uint32_t i = 0; i < lists[l]->count; i++) {
         const uint32_t *pair = &lists[l]->pairs[2 * i];
         hash = (hash ^ pair[0]) * 0x100000001b3;
         if (pair[0] != 0xe180 && pair[0] != 0x20cc)
            hash = (hash ^ pair[1]) * 0x100000001b3;
      }
   }
   return hash;
}

static bool
lists_are_equal(const struct register_list *a, const struct register_list *b)
{
   return a->count == b->count &&
          (!a->count ||
           !memcmp(a->pairs, b->pairs, a->count * 2 * sizeof(*a->pairs)));
}

/* Finds which of Intel's counter configurations a program has uploaded, given
 * the hash_lists() of two of its register lists. Returns NULL if none matches.
 * Some configurations differ only in the third list, `flex`, so one that also
 * matches that list is preferred.
 */
static const struct known_set *
find_known_set(uint64_t hash, const struct register_list *flex)
{
   unsigned count;
   const struct known_set *sets = known_sets_of_device(&count), *found = NULL;

   for (const struct known_set *set = sets; set != sets + count; set++) {
      for (unsigned i = 0; i < set->mux_count; i++) {
         if (!suits_device(&set->muxes[i]) ||
             hash_lists(&set->muxes[i].list, &set->boolean) != hash)
            continue;
         if (lists_are_equal(&set->flex, flex))
            return set;
         found = found ? found : set;
      }
   }
   return found;
}

void
wiring_from_lists(struct wiring *wiring, const char *uuid,
                  const struct register_list lists[LISTS])
{
   uint64_t hash = hash_lists(&lists[LIST_MUX], &lists[LIST_BOOLEAN]);
   const struct known_set *set = find_known_set(hash, &lists[LIST_FLEX]);

   *wiring = (struct wiring){.name = set ? set->name : "unknown"};
   memcpy(wiring->uuid, uuid, UUID_LENGTH);

   /* A configurable counter has no known meaning if Intel's equations for this
    * configuration do not read it, or if the configuration is none of Intel's.
    * On real hardware it would still count something, so make it count a
    * pseudo-random fraction of the GPU's busy cycles.
    */
   for (unsigned i = 0; i < WIRED_COUNTERS; i++) {
      hash = hash * 6364136223846793005 + 1442695040888963407;
      float weight = 0.05f + (float)(hash >> 48) / 0x20000;
      wiring->wires[i] = set && set->wires[i].weight > 0
                            ? set->wires[i]
                            : (struct wire){SIGNAL_BUSY, weight, false};
   }

   for (uint32_t i = 0; i < lists[LIST_FLEX].count; i++) {
      const uint32_t *pair = &lists[LIST_FLEX].pairs[2 * i];
      int index = wiring_flex_index(pair[0]);
      if (index >= 0)
         wiring->flex[index] = pair[1];
   }
}

void
wiring_clear_mux(struct wiring *wiring)
{
   wiring->name = "cleared";
   memset(wiring->wires, 0, sizeof(wiring->wires));
}

bool
wiring_is_clock(const struct wiring *wiring, unsigned counter)
{
   return counter == COUNTER_CLOCK ||
          (counter >= COUNTER_B &&
           wiring->wires[counter - COUNTER_B].signal == SIGNAL_CLOCK);
}

static void
count_haswell_a(const struct activity *activity, double *a)
{
   static const unsigned first[STAGES] = {
      [STAGE_VS] = 2,  [STAGE_HS] = 7,  [STAGE_DS] = 12,
      [STAGE_CS] = 17, [STAGE_GS] = 22, [STAGE_PS] = 27};

   for (unsigned stage = 0; stage < STAGES; stage++) {
      a[0] += a[first[stage]] = activity->active[stage];
      a[1] += a[first[stage] + 1] = activity->stalled[stage];
      a[first[stage] + 3] = activity->threads[stage];
   }
   a[32] = activity->rasterized;
   a[33] = activity->hiz_failed;
   a[35] = activity->early_failed;
   a[40] = activity->signals[SIGNAL_WRITTEN];
   a[41] = activity->clocks;
}

/* From Gen8, some counters count an event in the shader cores that a 12-bit
 * selector chooses. Returns how much the draw described by `activity` adds to a
 * counter with this selector. Intel does not document the selector, so its
 * meaning is inferred from Intel's published counter equations. Bits 3:0 choose
 * the event, bits 7:4 the shader stage (0 for all) and bits 11:8 the kind of
 * instruction (0 for all).
 */
static double
count_flexible(const struct activity *activity, uint32_t selector)
{
   unsigned filter = bits(selector, 7, 4);
   double active = 0, stalled = 0;
   for (unsigned stage = 0; stage < STAGES; stage++) {
      if (filter == 0 || filter == stage + 1 || filter > STAGES) {
         active += activity->active[stage];
         stalled += activity->stalled[stage];
      }
   }

   const double events[16] = {
      [0] = active * 0.7,  /* first floating-point unit active */
      [1] = active * 0.55, /* second one active */
      [2] = active * 0.12, /* message (send) pipe active */
      [3] = active * 0.35, /* both floating-point units active */
      [4] = active,
      [5] = stalled,
      [8] = (active + stalled) * 0.8 * sim.device->threads_per_eu / 8,
   };
   unsigned kind = bits(selector, 11, 8);
   /* On Gen12, the values 7 to 10 of `kind` do not choose a kind of
    * instruction. Each selects a quarter of the shader cores, and Intel's
    * equations add up four counters, one with each value. So return about a
    * quarter of the count. The four fractions differ slightly from each other,
    * and sum to 1.
    */
   if (sim.device->verx10 >= 120 && kind >= 7 && kind <= 10)
      return events[bits(selector, 3, 0)] * (0.25 + (kind - 8.5) / 100);
   return events[bits(selector, 3, 0)] * (kind ? 0.5 / (kind + 0.5) : 1);
}

static void
count_gen8_a(const struct activity *activity, const uint32_t *flex, double *a)
{
   static const unsigned thread_counter[STAGES] = {
      [STAGE_VS] = 1, [STAGE_HS] = 2, [STAGE_DS] = 3,
      [STAGE_CS] = 4, [STAGE_GS] = 5, [STAGE_PS] = 6};
   const double *signals = activity->signals;

   a[0] = activity->clocks;
   for (unsigned stage = 0; stage < STAGES; stage++)
      a[thread_counter[stage]] = activity->threads[stage];
   for (unsigned i = 0; i < 2 * FLEX_REGISTERS; i++)
      a[7 + i] = count_flexible(activity, flex[i / 2] >> (i % 2 * 12));

   /* The hardware counts pixels and texels in groups of four. */
   a[21] = activity->rasterized / 4.0;
   a[22] = activity->hiz_failed / 4.0;
   a[23] = activity->early_failed / 4.0;
   a[26] = signals[SIGNAL_WRITTEN] / 4;
   a[27] = signals[SIGNAL_WRITTEN] / 16;
   a[28] = signals[SIGNAL_SAMPLES] / 4;
   a[29] = signals[SIGNAL_SAMPLER_LINES];
   a[32] = signals[SIGNAL_DATA_MESSAGES];
}

/* Returns the most that a hardware counter can gain per clock cycle. The
 * simulator option rates=worst uses it to make the counters overflow as soon as
 * real ones could. Values of `counter` below COUNTER_B are the hardware's
 * counters A0, A1 and so on, and the rest are its configurable counters, B and
 * C.
 *
 * The limits come from the max_equation attributes in Intel's XML files of
 * counter definitions. Those give a limit per subslice (group of shader cores)
 * for A32, and per slice (group of subslices) for the B and C counters of
 * memory traffic. A34 and A35 have no stated limit, but they count shaders'
 * memory messages as A32 does, so they get A32's limit. A33 gets the highest
 * rate in the readings from a real Kaby Lake GPU that the repository
 * helderTZ/read_gpu_counters publishes.
 */
static double
fastest_rate(unsigned counter)
{
   unsigned verx10 = sim.device->verx10;

   if (counter >= COUNTER_B)
      return sim.device->slices;
   if (verx10 < 80 || counter < 32)
      return 2 * sim.active_eus;
   if (counter == 33)
      return 2.39 * sim.active_subslices;
   return (verx10 == 80 || options.a32_doubles ? 2 : 1) * sim.active_subslices;
}

/* Overrides the modelled counts for the simulator options rates=dense (any work
 * moves every counter) and rates=worst (each rises at its highest known rate).
 * Each counter gets a slightly different rate, so that a test notices if a
 * driver reads the wrong one.
 */
static void
override_rates(const struct activity *activity, const struct wiring *wiring,
               unsigned a_count, double *values)
{
   for (unsigned i = 0; i < COUNTER_CLOCK; i++) {
      if (i >= COUNTER_B ? wiring->wires[i - COUNTER_B].weight == 0
                         : i >= a_count)
         continue;

      double clocks = activity->clocks;
      if (options.rates == RATES_DENSE)
         values[i] = values[i] * 0.9 + clocks * (COUNTERS - i) / 1000;
      else
         values[i] = clocks * fastest_rate(i) * (1 - i / 4096.0);
   }
}

void
wiring_count(const struct wiring *wiring, const uint32_t flex[FLEX_REGISTERS],
             const struct activity *activity, uint64_t counts[COUNTERS])
{
   double values[COUNTERS] = {0};
   bool gen8 = sim.device->verx10 >= 80;

   if (gen8)
      count_gen8_a(activity, flex, values);
   else
      count_haswell_a(activity, values);

   for (unsigned i = 0; i < WIRED_COUNTERS; i++) {
      const struct wire *wire = &wiring->wires[i];
      values[COUNTER_B + i] = activity->signals[wire->signal] * wire->weight /
                              (wire->per_slice ? sim.device->slices : 1);
   }

   if (options.rates != RATES_MODEL)
      override_rates(activity, wiring, gen8 ? 36 : 45, values);

   for (unsigned i = 0; i < COUNTERS; i++)
      counts[i] =
         wiring_is_clock(wiring, i) ? 0 : (int64_t)MIN(values[i], 1e18);
}
