/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* poll: the broker says when an OS event of a file has fired, and the file remembers it. */

#ifndef SHIM_EVENT_H
#define SHIM_EVENT_H

#include <linux/poll.h>

#include "file.h"

/* Asks the broker for the file's events. Returns as shim_call_run. */
int shim_events_watch(struct shim_file *file);

/* For the session: its handler of EVENT, and waking all who poll once it has ended. */
int shim_events_receive(struct shim_link *link, u32 size);
void shim_events_end(struct shim_link *link);

__poll_t shim_poll(struct file *filp, poll_table *wait);

#endif
