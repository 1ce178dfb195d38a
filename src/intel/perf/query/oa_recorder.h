/* SPDX-License-Identifier: MIT */

/*
 * Monitors in one context of a driver.
 *
 * A measurement is a sum of spans. An active monitor opens a span ahead of a
 * lane's next command, and closes it when the monitor or the batch ends. One
 * that cannot be taken still ends in a result, whose status says why.
 *
 * All calls but those that say otherwise belong to the thread that builds the
 * context's batches.
 */

#ifndef OA_RECORDER_H
#define OA_RECORDER_H

#include "stream/oa_unit.h"

struct oa_recorder;

/* The unit must outlast the recorder, and drm_fd, the batches' file, too. */
struct oa_recorder *oa_recorder_create(struct oa_unit *unit, int drm_fd,
                                       const struct oa_driver_ops *ops,
                                       struct oa_driver *driver);
void oa_recorder_destroy(struct oa_recorder *recorder);

/* From any thread. NULL as for oa_monitor_create(). */
struct oa_monitor *oa_recorder_create_monitor(struct oa_recorder *recorder,
                                              const struct oa_request *request);

/* The last monitor that needs a set gives the OA unit back, and waits until the
 * GPU has passed this context's snapshots to do so.
 */
void oa_recorder_destroy_monitor(struct oa_recorder *recorder,
                                 struct oa_monitor *monitor);

void oa_recorder_begin(struct oa_recorder *recorder,
                       struct oa_monitor *monitor);
void oa_recorder_end(struct oa_recorder *recorder, struct oa_monitor *monitor);

enum oa_patience {
   OA_PEEK,   /* look, and no more */
   OA_SUBMIT, /* also submit the monitor's batches, so that a result comes */
   OA_WAIT,
};

/* True if the monitor's status and values are final; they then stay until it
 * begins again. From any thread, once the monitor's batches are submitted.
 */
bool oa_recorder_result(struct oa_recorder *recorder,
                        struct oa_monitor *monitor, enum oa_patience patience);

/* The driver's hooks. */
void oa_recorder_before_command(struct oa_recorder *recorder,
                                enum oa_lane lane);
void oa_recorder_before_submit(struct oa_recorder *recorder, enum oa_lane lane);
void oa_recorder_after_submit(struct oa_recorder *recorder, enum oa_lane lane);

#endif
