/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* The broker's handshake: the grant, and the rules for what to copy. */

#ifndef SHIM_WELCOME_H
#define SHIM_WELCOME_H

#include <linux/types.h>

#include "protocol.h"

/* The driver keeps the minors above these for its control files. */
#define SHIM_GPU_MINORS 248

/* Views of a WELCOME's payload. */
struct shim_welcome {
	struct gpukit_welcome *fixed;
	struct gpukit_gpu *gpus;
	const struct gpukit_call *calls;
	const struct gpukit_field *fields;
	u32 gpu_count;
	u32 call_count;
	u32 field_count;
};

/*
 * Returns what is wrong with the payload, or NULL. Then every text ends in a NUL and is printable,
 * no two GPUs share a minor or an address, and every field lies within each struct that has it.
 */
const char *shim_welcome_parse(struct shim_welcome *welcome, void *payload, size_t size);

/* Returns the rule for an ioctl, and the size of its argument. NULL if there is none. */
const struct gpukit_call *shim_find_ioctl(const struct shim_welcome *welcome, enum gpukit_node node,
					  u32 request, u32 *size);

const struct gpukit_call *shim_find_call(const struct shim_welcome *welcome,
					 enum gpukit_call_kind kind, u32 number);

/* Ends the text within @size bytes, and replaces its control characters. */
void shim_tame_text(char *text, size_t size);

#endif
