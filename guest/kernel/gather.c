// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/log2.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "gather.h"

#define MAX_SWAPS 4096

static u64 load(const struct shim_gather *gather, u32 at, u32 size)
{
	__le64 value = 0;

	memcpy(&value, gather->frame->bytes + at, size);
	return le64_to_cpu(value);
}

static u32 word(const struct shim_gather *gather, u32 holder, __le32 offset)
{
	return load(gather, holder + le32_to_cpu(offset), 4);
}

/* Returns @array with room for one more than @count, or NULL. Its room is a power of 2. */
static void *make_room(void *array, u32 count, size_t size)
{
	if (count && !is_power_of_2(count))
		return array;
	return krealloc_array(array, count ? 2 * count : 1, size,
			      GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
}

static void shape_as(struct shim_copy *copy, const struct gpukit_call *call, u32 size)
{
	copy->size = size;
	copy->struct_size = le32_to_cpu(call->size);
	copy->first_field = le16_to_cpu(call->first_field);
	copy->field_count = le16_to_cpu(call->field_count);
}

/* What @field of the struct at @holder leads to. Leaves the size at 0 if that is unknown. */
static void shape_target(const struct shim_gather *gather, const struct gpukit_field *field,
			 u32 holder, struct shim_copy *copy)
{
	bool has_length = le32_to_cpu(field->length_offset) != GPUKIT_NO_OFFSET;
	u32 length = has_length ? word(gather, holder, field->length_offset) : 1;
	bool is_class = field->kind == GPUKIT_FIELD_CLASS_PARAMS;
	const struct gpukit_call *call;

	if (field->kind == GPUKIT_FIELD_POINTER) {
		/* A length whose square no frame holds need not be exact. */
		if (field->flags & GPUKIT_FIELD_SQUARED)
			length = min_t(u64, (u64)length * length, U32_MAX);
		copy->struct_size = le32_to_cpu(field->element_size);
		copy->size = (u64)length * copy->struct_size;
		copy->first_field = le16_to_cpu(field->first_field);
		copy->field_count = le16_to_cpu(field->field_count);
		return;
	}
	call = shim_find_call(&gather->link->welcome,
			      is_class ? GPUKIT_CALL_CLASS : GPUKIT_CALL_CONTROL,
			      word(gather, holder, field->selector_offset));
	if (!call)
		return;
	/* Callers of RM_ALLOC leave the length at 0. Of a control, no more is read than it says. */
	if (le16_to_cpu(call->flags) & GPUKIT_CALL_SIZED)
		copy->size = has_length ? length : 0;
	else if (is_class || !has_length || length == le32_to_cpu(call->size))
		shape_as(copy, call, le32_to_cpu(call->size));
}

static int add_copy(struct shim_gather *gather, struct shim_copy *copy, u32 parent,
		    u32 pointer_offset)
{
	size_t room = GPUKIT_MAX_FRAME - gather->frame->size;
	struct gpukit_buffer *buffer;
	struct gpukit_ioctl *ioctl;
	struct shim_copy *copies;
	u8 *bytes;

	if (!copy->size || copy->size > room || sizeof(*buffer) + ALIGN(copy->size, 8) > room ||
	    gather->copy_count == GPUKIT_MAX_BUFFERS)
		return 0;
	copies = make_room(gather->copies, gather->copy_count, sizeof(*copies));
	if (!copies)
		return -ENOMEM;
	gather->copies = copies;

	buffer = shim_frame_grow(gather->frame, sizeof(*buffer) + ALIGN(copy->size, 8));
	if (!buffer)
		return -ENOMEM;
	buffer->parent = cpu_to_le32(parent);
	buffer->pointer_offset = cpu_to_le32(pointer_offset);
	buffer->size = cpu_to_le32(copy->size);
	buffer->user = cpu_to_le32(gather->copy_count ? 0 : gather->user);
	bytes = (u8 *)(buffer + 1);
	if (copy_from_user(bytes, u64_to_user_ptr(copy->address), copy->size))
		return -EFAULT;

	copy->at = bytes - gather->frame->bytes;
	copies[gather->copy_count++] = *copy;
	ioctl = shim_frame_payload(gather->frame);
	ioctl->buffer_count = cpu_to_le32(gather->copy_count);
	return 0;
}

static int swap_descriptor(struct shim_gather *gather, u32 at, u32 size)
{
	struct shim_swap *swap;
	__le64 number;

	if (gather->swap_count == MAX_SWAPS)
		return -E2BIG;
	swap = make_room(gather->swaps, gather->swap_count, sizeof(*swap));
	if (!swap)
		return -ENOMEM;
	gather->swaps = swap;
	swap += gather->swap_count++;
	swap->at = at;
	swap->size = size;
	memcpy(swap->original, gather->frame->bytes + at, size);

	number = cpu_to_le64(gather->number_of(gather->link, load(gather, at, size)));
	memcpy(gather->frame->bytes + at, &number, size);
	return 0;
}

/* One field of the struct that lies @base bytes into copy @index. */
static int follow(struct shim_gather *gather, u32 index, u32 base, const struct gpukit_field *field)
{
	u32 holder = gather->copies[index].at + base;
	u32 size = le16_to_cpu(field->size);
	int err = 0;
	u32 i;

	if (le32_to_cpu(field->when_offset) != GPUKIT_NO_OFFSET &&
	    word(gather, holder, field->when_offset) != le32_to_cpu(field->when_value))
		return 0;
	for (i = 0; !err && i < le32_to_cpu(field->count); i++) {
		u32 offset = le32_to_cpu(field->offset) + i * le32_to_cpu(field->stride);
		struct shim_copy target = { .address = load(gather, holder + offset, size),
					    .writable = field->flags & GPUKIT_FIELD_WRITABLE };

		if (field->kind == GPUKIT_FIELD_DESCRIPTOR) {
			err = swap_descriptor(gather, holder + offset, size);
		} else if (target.address) {
			shape_target(gather, field, holder, &target);
			err = add_copy(gather, &target, index, base + offset);
		}
	}
	return err;
}

static int follow_all(struct shim_gather *gather, u32 index)
{
	const struct shim_copy copy = gather->copies[index]; /* The array moves as it grows. */
	const struct gpukit_field *fields = gather->link->welcome.fields + copy.first_field;
	u32 i, base;

	for (i = 0; i < copy.field_count; i++) {
		for (base = 0; base < copy.size; base += copy.struct_size) {
			int err = follow(gather, index, base, &fields[i]);

			if (err)
				return err;
			if (fatal_signal_pending(current))
				return -EINTR;
			cond_resched();
		}
	}
	return 0;
}

int shim_gather(struct shim_gather *gather, enum gpukit_node node, u32 request, u64 argument)
{
	struct shim_copy copy = { .address = argument, .writable = true };
	const struct gpukit_call *call;
	u32 size, index;
	int err;

	call = shim_find_ioctl(&gather->link->welcome, node, request, &size);
	if (!call)
		return 0;
	shape_as(&copy, call, size);
	err = add_copy(gather, &copy, 0, 0);
	for (index = 0; !err && index < gather->copy_count; index++)
		err = follow_all(gather, index);
	return err;
}

int shim_scatter(const struct shim_gather *gather, u8 *reply)
{
	DECLARE_BITMAP(changed, GPUKIT_MAX_BUFFERS) = {};
	const struct shim_copy *copy;
	int err = 0;
	u32 i;

	for (i = 0; i < gather->copy_count; i++) {
		copy = &gather->copies[i];
		if (copy->writable &&
		    memcmp(reply + copy->at, gather->frame->bytes + copy->at, copy->size))
			__set_bit(i, changed);
	}
	for (i = gather->swap_count; i--;)
		memcpy(reply + gather->swaps[i].at, gather->swaps[i].original,
		       gather->swaps[i].size);

	/* The argument goes last, as in the driver: once its status shows, the rest is there. */
	for (i = gather->copy_count; i--;) {
		copy = &gather->copies[i];
		if (test_bit(i, changed) &&
		    copy_to_user(u64_to_user_ptr(copy->address), reply + copy->at, copy->size))
			err = -EFAULT;
	}
	return err;
}

void shim_gather_free(struct shim_gather *gather)
{
	kfree(gather->copies);
	kfree(gather->swaps);
}
