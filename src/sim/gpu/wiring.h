/* SPDX-License-Identifier: MIT */

/* Decides which of the quantities that the simulator estimates for a draw (enum
 * signal) each hardware counter counts. On a real GPU, the register values of
 * the loaded configuration (a metric set) make that choice. The simulator calls
 * this assignment of quantities to counters the "wiring".
 */

#pragma once

#include "gpu/model.h"

struct wire {
   enum signal signal;
   float weight;

   /* True if the simulated count is to be divided by the number of slices
    * (groups of shader cores). That is needed where Intel's equation multiplies
    * the hardware counter by the number of slices, so that the equation's
    * result is the total for the whole GPU.
    */
   bool per_slice;
};

struct register_list {
   /* `count` pairs of a register's address and its value. */
   const uint32_t *pairs;

   uint32_t count;
};

enum {
   LIST_MUX,
   LIST_BOOLEAN,
   LIST_FLEX,
   LISTS
};

/* The values for the multiplexer (mux) registers, which choose the signals to
 * count, and the range of chip revisions that they apply to.
 */
struct known_mux {
   struct register_list list;
   uint8_t first_revision, last_revision;
};

/* One of Intel's metric sets: a configuration of the counter hardware that
 * provides one group of counters. gen_known_sets.py generates the table of them
 * from Intel's XML.
 */
struct known_set {
   const char *name, *uuid;

   /* Alternative lists of values for the multiplexer registers, which choose
    * what is counted, in order of priority.
    */
   const struct known_mux *muxes;

   unsigned mux_count;
   struct register_list boolean, flex;
   struct wire wires[WIRED_COUNTERS];
};

struct known_chipset {
   const char *name;
   const struct known_set *sets;
   unsigned count;
};

/* The counter configurations that Intel defines for each chipset. The array
 * ends with an entry whose name is NULL.
 */
extern const struct known_chipset known_chipsets[];

/* What each hardware counter counts while one counter configuration is loaded.
 */
struct wiring {
   char uuid[UUID_LENGTH + 1];

   /* Intel's identifier, such as "RenderBasic", for the configuration with
    * these register values. It is "unknown" if Intel defines none, and
    * "cleared" after wiring_clear_mux().
    */
   const char *name;

   struct wire wires[WIRED_COUNTERS];
   uint32_t flex[FLEX_REGISTERS];
};

const struct known_set *known_sets_of_device(unsigned *count);

/* Returns the values for the multiplexer registers, which choose what is
 * counted, in one of Intel's counter configurations. A configuration can have
 * several such lists; this is the first that applies to the simulated chip's
 * revision, or an empty list if none does.
 */
struct register_list known_set_mux(const struct known_set *set);
int wiring_flex_index(uint32_t address);
void wiring_from_lists(struct wiring *wiring, const char *uuid,
                       const struct register_list lists[LISTS]);

/* Makes the configurable counters (B, C and PERFCNT) count nothing, as they do
 * on a real GPU whose counter configuration was lost in a reset or never
 * loaded.
 */
void wiring_clear_mux(struct wiring *wiring);
bool wiring_is_clock(const struct wiring *wiring, unsigned counter);

/* Fills `counts` with what one draw, dispatch or blit adds to each counter.
 * `activity` is the estimate of that work from model_run(). `wiring` says what
 * the configurable counters count, and `flex` selects the events that the
 * shader cores count. Counters of clock cycles get 0, because counters.c
 * advances those as time passes.
 */
void wiring_count(const struct wiring *wiring,
                  const uint32_t flex[FLEX_REGISTERS],
                  const struct activity *activity, uint64_t counts[COUNTERS]);
