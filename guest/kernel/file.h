/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* An open device file, which is one open file on the host. */

#ifndef SHIM_FILE_H
#define SHIM_FILE_H

#include <linux/fs.h>

#include "link.h"

struct shim_file {
	struct shim_link *link;
	enum gpukit_node node;
	u32 number; /* The broker's name for it. */
	wait_queue_head_t pollers;
	atomic_t fired;
};

#endif
