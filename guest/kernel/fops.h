/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* The system calls on a device file. */

#ifndef SHIM_FOPS_H
#define SHIM_FOPS_H

#include <linux/fs.h>

extern const struct file_operations shim_fops;

#endif
