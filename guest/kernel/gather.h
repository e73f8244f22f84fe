/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* Copies a call's buffers out of the caller and back, as docs/reference/protocol.md says. */

#ifndef SHIM_GATHER_H
#define SHIM_GATHER_H

#include "frame.h"
#include "link.h"

/* One of the caller's buffers: structs of @struct_size bytes, each with these fields. */
struct shim_copy {
	u64 address;
	u64 size;
	u32 struct_size;
	u32 at; /* Where its bytes are in the frame. */
	u16 first_field;
	u16 field_count;
	bool writable;
};

/* A field in which a file's number stands for the caller's descriptor. */
struct shim_swap {
	u32 at;
	u32 size;
	u8 original[8];
};

/* Set @link, @number_of, @user and @frame, an IOCTL with no buffer yet, and leave the rest at 0. */
struct shim_gather {
	struct shim_link *link;
	int (*number_of)(const struct shim_link *link, int fd); /* -1 unless it is the link's. */
	u32 user;
	struct shim_frame *frame;
	struct shim_copy *copies;
	struct shim_swap *swaps;
	u32 copy_count;
	u32 swap_count;
};

/*
 * Adds an ioctl's argument and all that it leads to, reading each byte once. What the rules do not
 * describe, or one frame cannot hold, is left out: the broker refuses such a call.
 */
int shim_gather(struct shim_gather *gather, enum gpukit_node node, u32 request, u64 argument);

/* Writes back the writable buffers that differ in @reply. Returns 0 or -EFAULT. */
int shim_scatter(const struct shim_gather *gather, u8 *reply);

void shim_gather_free(struct shim_gather *gather);

#endif
