// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/minmax.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "frame.h"

/* Most calls fit in this. */
#define FIRST_ROOM 512

int shim_frame_init(struct shim_frame *frame, enum gpukit_type type, const void *payload,
		    size_t size)
{
	struct gpukit_header *header;

	*frame = (struct shim_frame){};
	header = shim_frame_grow(frame, sizeof(*header) + size);
	if (!header)
		return -ENOMEM;
	header->magic = cpu_to_le32(GPUKIT_MAGIC);
	header->version = cpu_to_le16(GPUKIT_PROTOCOL_VERSION);
	header->type = cpu_to_le16(type);
	memcpy(shim_frame_payload(frame), payload, size);
	return 0;
}

void *shim_frame_grow(struct shim_frame *frame, size_t size)
{
	size_t start = frame->size;

	if (start + size > frame->room) {
		size_t room = clamp_t(size_t, 2 * frame->room, FIRST_ROOM, GPUKIT_MAX_FRAME);
		u8 *bytes;

		room = max(room, start + size);
		bytes = kvmalloc(room, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
		if (!bytes)
			return NULL;
		if (start)
			memcpy(bytes, frame->bytes, start);
		kvfree(frame->bytes);
		frame->bytes = bytes;
		frame->room = room;
	}
	memset(frame->bytes + start, 0, size);
	frame->size += size;
	shim_frame_header(frame)->size = cpu_to_le32(frame->size - sizeof(struct gpukit_header));
	return frame->bytes + start;
}

void shim_frame_free(struct shim_frame *frame)
{
	kvfree(frame->bytes);
	*frame = (struct shim_frame){};
}
