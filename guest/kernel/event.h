/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* poll: the broker says when an OS event of a file has fired, and the file remembers it. */

#ifndef SHIM_EVENT_H
#define SHIM_EVENT_H

#include <linux/poll.h>

#include "file.h"

/* Asks the broker for the file's events. Returns as shim_call_run. */
int shim_events_watch(struct shim_file *file);

/* The link's handler of EVENT. */
int shim_events_receive(struct shim_link *link, u32 size);

__poll_t shim_poll(struct file *filp, poll_table *wait);

#endif
