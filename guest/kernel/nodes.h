/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* The files in /dev, with the numbers that NVIDIA's driver gives them. */

#ifndef SHIM_NODES_H
#define SHIM_NODES_H

#include <linux/fs.h>

#include "welcome.h"

/* Makes all that does not depend on a grant. */
int shim_nodes_init(const struct file_operations *fops, umode_t mode);
void shim_nodes_exit(void);

/* Makes the GPUs' files, in /dev and in /proc, those of this grant. One caller at a time. */
int shim_nodes_show(const struct shim_welcome *welcome);

enum gpukit_node shim_node_of(dev_t number);

#endif
