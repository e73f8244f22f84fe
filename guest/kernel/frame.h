/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* A frame that is being put together. */

#ifndef SHIM_FRAME_H
#define SHIM_FRAME_H

#include <linux/types.h>

#include "protocol.h"

struct shim_frame {
	u8 *bytes; /* Moves as the frame grows. */
	size_t size;
	size_t room;
};

static inline struct gpukit_header *shim_frame_header(const struct shim_frame *frame)
{
	return (struct gpukit_header *)frame->bytes;
}

static inline void *shim_frame_payload(const struct shim_frame *frame)
{
	return shim_frame_header(frame) + 1;
}

/* Makes a header and the start of a payload. Returns 0 or -ENOMEM. */
int shim_frame_init(struct shim_frame *frame, enum gpukit_type type, const void *payload,
		    size_t size);

/* Adds @size zeros, and returns where they are. NULL if there is no memory. */
void *shim_frame_grow(struct shim_frame *frame, size_t size);

void shim_frame_free(struct shim_frame *frame);

#endif
