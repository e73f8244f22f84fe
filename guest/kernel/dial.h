/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* The thread that connects to the broker, receives from it, and connects again when it goes. */

#ifndef SHIM_DIAL_H
#define SHIM_DIAL_H

#include <linux/types.h>

struct shim_link;

/* Waits a while for the first attempt, but does not need it to succeed. */
int shim_dial_start(u32 cid, u32 port);

/* No file is open. */
void shim_dial_stop(void);

/*
 * Returns a reference to the link. If there is none, it has a new attempt made and waits for that.
 * Fails with -ENODEV, or with -EINTR for a fatal signal.
 */
struct shim_link *shim_dial(void);

#endif
