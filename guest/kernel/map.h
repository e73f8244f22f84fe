/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* mmap: a process's view of pages that the broker has had placed in the window. */

#ifndef SHIM_MAP_H
#define SHIM_MAP_H

#include <linux/fs.h>

int shim_mmap(struct file *filp, struct vm_area_struct *vma);

#endif
