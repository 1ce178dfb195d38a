/* SPDX-License-Identifier: MIT */

/*
 * From counters to the set that supplies them, and from totals to values.
 * Counters and sets are indices into the device's platform.
 */

#ifndef OA_SELECT_H
#define OA_SELECT_H

#include "hw/oa_device.h"

#define OA_NO_SET (-1)

struct oa_selection {
   const uint16_t *counters;
   unsigned count;
};

/* Whether the device's topology has it. */
bool oa_counter_available(const struct oa_device *device, unsigned counter);

/* False if no bound is known beforehand. */
bool oa_counter_maximum(const struct oa_device *device, unsigned counter,
                        union oa_value *maximum);

/* How the counter is computed under the set, which may be OA_NO_SET; NULL if it
 * cannot be.
 */
const struct oa_equation *oa_counter_equation(const struct oa_device *device,
                                              int set, unsigned counter);

/* The set's mux writes for this topology; NULL if it cannot run here. */
const struct oa_write_list *oa_set_mux_writes(const struct oa_device *device,
                                              int set);

/* With OA_NO_SET: whether the selection does without the OA unit. */
bool oa_set_supplies(const struct oa_device *device, int set,
                     struct oa_selection selection);

/* The next set after "after" (OA_NO_SET to start) that runs here and supplies
 * the selection, or OA_NO_SET.
 */
int oa_next_set(const struct oa_device *device, int after,
                struct oa_selection selection);

/* The registers that snapshots must hold for the selection under the set. */
uint32_t oa_selection_registers(const struct oa_device *device, int set,
                                struct oa_selection selection);

/* One value for each counter; 0 for those that the set does not supply. */
void oa_selection_evaluate(const struct oa_device *device, int set,
                           struct oa_selection selection,
                           const struct oa_totals *totals,
                           union oa_value *values);

#endif
