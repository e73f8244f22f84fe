// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/ctype.h>
#include <linux/ioctl.h>
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "welcome.h"

void shim_tame_text(char *text, size_t size)
{
	text[size - 1] = '\0';
	for (; *text; text++) {
		if (iscntrl(*text))
			*text = '?';
	}
}

static u64 make_key(u16 kind, u32 number)
{
	return (u64)kind << 32 | number;
}

static u64 key_of(const struct gpukit_call *call)
{
	return make_key(le16_to_cpu(call->kind), le32_to_cpu(call->number));
}

static bool word_fits(__le32 offset, u32 size)
{
	return (u64)le32_to_cpu(offset) + 4 <= size;
}

static bool absent_or_fits(__le32 offset, u32 size)
{
	return le32_to_cpu(offset) == GPUKIT_NO_OFFSET || word_fits(offset, size);
}

static bool field_fits(const struct gpukit_field *field, u32 size)
{
	u32 width = le16_to_cpu(field->size);
	u32 count = le32_to_cpu(field->count);
	u64 stride = le32_to_cpu(field->stride);

	if (field->kind > GPUKIT_FIELD_CONTROL_PARAMS)
		return false;
	if (width != 8 && (width != 4 || field->kind != GPUKIT_FIELD_DESCRIPTOR))
		return false;
	if (!count || (count > 1 && stride < width))
		return false;
	if (le32_to_cpu(field->offset) + (count - 1) * stride + width > size)
		return false;
	if (field->kind >= GPUKIT_FIELD_CLASS_PARAMS && !word_fits(field->selector_offset, size))
		return false;
	return absent_or_fits(field->when_offset, size) &&
	       absent_or_fits(field->length_offset, size);
}

static bool holds_fields(const struct shim_welcome *welcome, __le16 first, __le16 count,
			 __le32 size)
{
	u32 end = le16_to_cpu(first) + le16_to_cpu(count);
	u32 i;

	if (end > welcome->field_count)
		return false;
	for (i = le16_to_cpu(first); i < end; i++) {
		if (!field_fits(&welcome->fields[i], le32_to_cpu(size)))
			return false;
	}
	cond_resched();
	return true;
}

static const char *check_rules(const struct shim_welcome *welcome)
{
	u32 i;

	for (i = 0; i < welcome->call_count; i++) {
		const struct gpukit_call *call = &welcome->calls[i];

		if (i && key_of(call) < key_of(call - 1))
			return "its calls are out of order";
		if (!holds_fields(welcome, call->first_field, call->field_count, call->size))
			return "a field does not fit its call";
	}
	for (i = 0; i < welcome->field_count; i++) {
		const struct gpukit_field *field = &welcome->fields[i];

		if (!holds_fields(welcome, field->first_field, field->field_count,
				  field->element_size))
			return "a field does not fit its element";
	}
	return NULL;
}

/* It becomes the name of a folder. */
static bool is_pci_address(const char *text)
{
	return isxdigit(text[0]) && !text[strspn(text, "0123456789abcdefABCDEF:.")];
}

static const char *check_gpus(const struct shim_welcome *welcome)
{
	struct gpukit_gpu *gpu, *other;

	for (gpu = welcome->gpus; gpu < welcome->gpus + welcome->gpu_count; gpu++) {
		shim_tame_text(gpu->pci_address, sizeof(gpu->pci_address));
		shim_tame_text(gpu->uuid, sizeof(gpu->uuid));
		shim_tame_text(gpu->name, sizeof(gpu->name));
		if (le32_to_cpu(gpu->minor) >= SHIM_GPU_MINORS)
			return "a GPU's minor is out of range";
		if (!is_pci_address(gpu->pci_address))
			return "a GPU has no PCI address";
		for (other = welcome->gpus; other < gpu; other++) {
			if (other->minor == gpu->minor ||
			    !strcmp(other->pci_address, gpu->pci_address))
				return "it lists a GPU twice";
		}
	}
	return NULL;
}

const char *shim_welcome_parse(struct shim_welcome *welcome, void *payload, size_t size)
{
	struct gpukit_welcome *fixed = payload;
	u64 needed = sizeof(*fixed);

	if (size < needed)
		return "it is cut short";
	welcome->gpu_count = le32_to_cpu(fixed->gpu_count);
	welcome->call_count = le32_to_cpu(fixed->call_count);
	welcome->field_count = le32_to_cpu(fixed->field_count);
	if (welcome->gpu_count > GPUKIT_MAX_GPUS)
		return "it has too many GPUs";
	needed += (u64)welcome->gpu_count * sizeof(*welcome->gpus);
	needed += (u64)welcome->call_count * sizeof(*welcome->calls);
	needed += (u64)welcome->field_count * sizeof(*welcome->fields);
	if (size < needed)
		return "it is cut short";

	welcome->fixed = fixed;
	welcome->gpus = (void *)(fixed + 1);
	welcome->calls = (void *)(welcome->gpus + welcome->gpu_count);
	welcome->fields = (void *)(welcome->calls + welcome->call_count);
	shim_tame_text(fixed->tenant, sizeof(fixed->tenant));
	shim_tame_text(fixed->driver_version, sizeof(fixed->driver_version));
	return check_gpus(welcome) ?: check_rules(welcome);
}

/* The index of the first call whose key is not below @key. */
static u32 lower_bound(const struct shim_welcome *welcome, u64 key)
{
	u32 low = 0, high = welcome->call_count;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (key_of(&welcome->calls[middle]) < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct gpukit_call *shim_find_call(const struct shim_welcome *welcome,
					 enum gpukit_call_kind kind, u32 number)
{
	const struct gpukit_call *end = welcome->calls + welcome->call_count;
	const struct gpukit_call *call;

	call = welcome->calls + lower_bound(welcome, make_key(kind, number));
	if (call < end && key_of(call) == make_key(kind, number))
		return call;
	call = welcome->calls + lower_bound(welcome, make_key(kind, 0));
	for (; call < end && le16_to_cpu(call->kind) == kind; call++) {
		if ((number & le32_to_cpu(call->mask)) == le32_to_cpu(call->number))
			return call;
	}
	return NULL;
}

const struct gpukit_call *shim_find_ioctl(const struct shim_welcome *welcome, enum gpukit_node node,
					  u32 request, u32 *size)
{
	const struct gpukit_call *end = welcome->calls + welcome->call_count;
	const struct gpukit_call *first, *call;

	if (node == GPUKIT_NODE_UVM) {
		call = shim_find_call(welcome, GPUKIT_CALL_UVM, request);
		*size = call ? le32_to_cpu(call->size) : 0;
		return call;
	}

	/* An escape may have several forms, which differ in size. */
	*size = _IOC_SIZE(request);
	first = shim_find_call(welcome, GPUKIT_CALL_ESCAPE, _IOC_NR(request));
	for (call = first; call && call < end && key_of(call) == key_of(first); call++) {
		u32 one = le32_to_cpu(call->size);
		bool repeats = one && (le16_to_cpu(call->flags) & GPUKIT_CALL_REPEATS);

		if (repeats ? *size % one == 0 : *size == one)
			return call;
	}
	return NULL;
}
