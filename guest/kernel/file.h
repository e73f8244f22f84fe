/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* An open device file, which is one open file on the host. */

#ifndef SHIM_FILE_H
#define SHIM_FILE_H

#include <linux/fs.h>
#include <linux/kref.h>

#include "link.h"

struct shim_file {
	struct kref ref;
	struct shim_link *link;
	enum gpukit_node node;
	u32 number; /* The broker's name for it. */
	wait_queue_head_t pollers;
	atomic_t fired;
};

extern const struct file_operations shim_fops;

/* Returns a reference to the file of one of the caller's descriptors, or NULL if it is not ours. */
struct shim_file *shim_file_of(int fd);

/* The last reference closes the host's file, and waits for that: it is not for the receiver. */
void shim_file_put(struct shim_file *file);

#endif
