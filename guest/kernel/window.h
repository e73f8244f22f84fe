/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* The ivshmem or pmem device that `gpukit vmm` adds, where the host puts the driver's pages. */

#ifndef SHIM_WINDOW_H
#define SHIM_WINDOW_H

#include "link.h"

/* Succeeds without such a device too. */
int shim_window_init(void);
void shim_window_exit(void);

/*
 * Sets @link->window, if there is one. Should the device be removed, the link is hung up, and the
 * removal waits until the link has returned the window. One link at a time.
 */
void shim_window_take(struct shim_link *link);
void shim_window_return(void);

/* Why the link has no use of a window, or NULL if it has. */
const char *shim_window_lack(const struct shim_link *link);

#endif
