/* SPDX-License-Identifier: MIT */

/* A process that speaks for the command once that is dead, by SIGKILL too. */

#pragma once

/* Prints the message if the command ends while the file still exists. Only the
 * first call counts.
 */
void watcher_start(const char *path, const char *message);

/* Ends the watcher in silence. */
void watcher_dismiss(void);
