/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* /proc/driver/nvidia, as far as NVIDIA's libraries and gpukit read it. */

#ifndef SHIM_PROC_H
#define SHIM_PROC_H

#include <linux/types.h>

#include "welcome.h"

int shim_proc_init(umode_t node_mode);
void shim_proc_exit(void);

/* Replaces the files that depend on the grant. One caller at a time. */
int shim_proc_show(const struct shim_welcome *welcome);

#endif
