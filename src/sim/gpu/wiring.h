/* SPDX-License-Identifier: MIT */

/* Which signal each counter is wired to under a metric set. */

#pragma once

#include "gpu/model.h"

struct wire {
   enum signal signal;
   float weight;
   bool per_slice; /* the equation multiplies by the number of slices */
};

struct register_list {
   const uint32_t *pairs; /* address, value */
   uint32_t count;
};

enum {
   LIST_MUX,
   LIST_BOOLEAN,
   LIST_FLEX,
   LISTS
};

/* A mux list, and the steppings of the chip that it is meant for. */
struct known_mux {
   struct register_list list;
   uint8_t first_revision, last_revision;
};

/* One of Intel's sets, from gen_known_sets.py. */
struct known_set {
   const char *name, *uuid;
   const struct known_mux *muxes; /* alternatives, the preferred first */
   unsigned mux_count;
   struct register_list boolean, flex;
   struct wire wires[WIRED_COUNTERS];
};

struct known_chipset {
   const char *name;
   const struct known_set *sets;
   unsigned count;
};

/* Ends with an entry that has no name. */
extern const struct known_chipset known_chipsets[];

/* The effect of a config's register lists. */
struct wiring {
   char uuid[UUID_LENGTH + 1];
   const char *name; /* of the known set with these lists, or "unknown" */
   struct wire wires[WIRED_COUNTERS];
   uint32_t flex[FLEX_REGISTERS];
};

const struct known_set *known_sets_of_device(unsigned *count);
/* The preferred mux list for this device. */
struct register_list known_set_mux(const struct known_set *set);
int wiring_flex_index(uint32_t address);
void wiring_from_lists(struct wiring *wiring, const char *uuid,
                       const struct register_list lists[LISTS]);
/* Leaves the B, C and PERFCNT counters wired to nothing. */
void wiring_clear_mux(struct wiring *wiring);
bool wiring_is_clock(const struct wiring *wiring, unsigned counter);
/* Leaves the counters that are wired to the clock at 0. */
void wiring_count(const struct wiring *wiring,
                  const uint32_t flex[FLEX_REGISTERS],
                  const struct activity *activity, uint64_t counts[COUNTERS]);
