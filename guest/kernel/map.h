/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* mmap: a process's view of pages that the broker has had placed in the window. */

#ifndef SHIM_MAP_H
#define SHIM_MAP_H

#include <linux/fs.h>

#include "link.h"

int shim_mmap(struct file *filp, struct vm_area_struct *vma);

/* For a link that has ended: takes its pages from every process, which then gets SIGBUS. */
void shim_mappings_end(struct shim_link *link);

#endif
