// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "pin.h"

#define BATCH (PAGE_SIZE / sizeof(struct page *))

/* Larger frames would only hold up other calls. */
#define LARGEST_RUNS_FRAME (256U << 10)

/* Pins are known by their cookie, never by address: a new buffer at an old address is new pages. */
struct shim_pin {
	bool writable;
	u32 run_count;
	u32 room;
	struct gpukit_run *runs;
};

static void free_pin(struct shim_pin *pin, bool written)
{
	for (const struct gpukit_run *run = pin->runs; run < pin->runs + pin->run_count; run++) {
		unpin_user_page_range_dirty_lock(pfn_to_page(PHYS_PFN(le64_to_cpu(run->offset))),
						 le64_to_cpu(run->length) >> PAGE_SHIFT, written);
		cond_resched();
	}
	kvfree(pin->runs);
	kfree(pin);
}

/* Does nothing if the pin has ended already. */
static void unpin(struct shim_link *link, unsigned long cookie)
{
	struct shim_pin *pin = xa_erase(&link->pins, cookie);

	if (pin)
		free_pin(pin, pin->writable);
}

static int grow(struct shim_pin *pin)
{
	const u32 room = max(2 * pin->room, 16U);
	struct gpukit_run *runs =
		kvmalloc_array(room, sizeof(*runs), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);

	if (!runs)
		return -ENOMEM;
	if (pin->runs)
		memcpy(runs, pin->runs, pin->run_count * sizeof(*runs));
	kvfree(pin->runs);
	pin->runs = runs;
	pin->room = room;
	return 0;
}

static int add_page(struct shim_pin *pin, struct page *page)
{
	struct gpukit_run *last = pin->run_count ? &pin->runs[pin->run_count - 1] : NULL;
	const u64 address = PFN_PHYS(page_to_pfn(page));

	if (last && le64_to_cpu(last->offset) + le64_to_cpu(last->length) == address) {
		le64_add_cpu(&last->length, PAGE_SIZE);
		return 0;
	}
	if (pin->run_count == pin->room && grow(pin))
		return -ENOMEM;
	pin->runs[pin->run_count++] =
		(struct gpukit_run){ cpu_to_le64(address), cpu_to_le64(PAGE_SIZE) };
	return 0;
}

/* Whatever it returns, the pages that are pinned are those of the pin's runs. */
static int pin_range(struct shim_pin *pin, const struct gpukit_range *range)
{
	unsigned long address = le64_to_cpu(range->address);
	unsigned long left = le64_to_cpu(range->length) >> PAGE_SHIFT;
	struct page **pages;
	int err = 0;

	if (!left || !PAGE_ALIGNED(address | le64_to_cpu(range->length)))
		return -EFAULT;
	pages = kmalloc_array(BATCH, sizeof(*pages), GFP_KERNEL_ACCOUNT);
	if (!pages)
		return -ENOMEM;
	while (left && !err) {
		int count = pin_user_pages_fast(address, min_t(unsigned long, left, BATCH),
						FOLL_LONGTERM | (pin->writable ? FOLL_WRITE : 0),
						pages);
		int i;

		if (count <= 0) {
			err = count == -ENOMEM ? -ENOMEM : -EFAULT;
			break;
		}
		for (i = 0; i < count; i++) {
			err = err ?: add_page(pin, pages[i]);
			if (err)
				unpin_user_page(pages[i]);
		}
		address += count * PAGE_SIZE;
		left -= count;
		if (fatal_signal_pending(current))
			err = -EINTR;
		cond_resched();
	}
	kfree(pages);
	return err;
}

static u64 cookie_of(const struct shim_call *call)
{
	return le64_to_cpu(((struct gpukit_pinned *)shim_frame_payload(&call->request))->cookie);
}

static struct shim_call *call_with_runs(enum gpukit_type type, u32 cookie,
					const struct gpukit_run *runs, u32 count)
{
	const struct gpukit_pinned pinned = { cpu_to_le64(cookie), cpu_to_le32(count) };
	struct shim_call *call = shim_call_new(type, &pinned, sizeof(pinned));
	void *room = call ? shim_frame_grow(&call->request, count * sizeof(*runs)) : NULL;

	if (room) {
		memcpy(room, runs, count * sizeof(*runs));
		return call;
	}
	if (call)
		shim_call_put(call);
	return NULL;
}

static void take_runs_back(struct shim_link *link, u32 cookie)
{
	const struct gpukit_pinned none = { cpu_to_le64(cookie) };

	shim_tell(link, GPUKIT_RUNS, &none, sizeof(none));
}

static void undo_runs(struct shim_link *link, struct shim_call *call)
{
	take_runs_back(link, cookie_of(call));
}

/* Sends runs in frames of their own, until the rest fit beside @ioctl_size bytes. */
static int send_runs_ahead(struct shim_link *link, const struct shim_pin *pin, u32 cookie,
			   size_t ioctl_size, u32 *sent)
{
	const size_t lead = sizeof(struct gpukit_header) + sizeof(struct gpukit_pinned);
	const size_t limit = clamp_t(size_t, le32_to_cpu(link->welcome.fixed->frame_bytes),
				     lead + sizeof(*pin->runs), LARGEST_RUNS_FRAME);
	int err = 0;

	while (!err && *sent < pin->run_count &&
	       lead + (pin->run_count - *sent) * sizeof(*pin->runs) + ioctl_size > limit) {
		const u32 count =
			min_t(u32, pin->run_count - *sent, (limit - lead) / sizeof(*pin->runs));
		struct shim_call *call =
			call_with_runs(GPUKIT_RUNS, cookie, pin->runs + *sent, count);

		if (!call)
			return -ENOMEM;
		call->undo = undo_runs;
		err = shim_call_run(link, call);
		shim_call_put(call);
		*sent += count;
	}
	return err;
}

/* The IOCTL of @first again, after the pin's runs from @sent on. */
static struct shim_call *repeat(const struct shim_call *first, const struct shim_pin *pin,
				u32 cookie, u32 sent)
{
	const size_t size = first->request.size - sizeof(struct gpukit_header);
	struct shim_call *call = call_with_runs(GPUKIT_IOCTL_PINNED, cookie, pin->runs + sent,
						pin->run_count - sent);
	void *room;

	if (!call)
		return NULL;
	call->lead = call->request.size - sizeof(struct gpukit_header);
	room = shim_frame_grow(&call->request, size);
	if (!room) {
		shim_call_put(call);
		return NULL;
	}
	memcpy(room, shim_frame_payload(&first->request), size);
	return call;
}

/* With a null @pin it chooses a cookie. Then it hands the pin to the link, under that. */
static int keep(struct shim_link *link, u32 *cookie, struct shim_pin *pin)
{
	int err = -ENODEV;

	mutex_lock(&link->lock);
	if (!link->ended && pin)
		err = xa_err(xa_store(&link->pins, *cookie, pin, GFP_KERNEL));
	else if (!link->ended)
		err = xa_alloc_cyclic(&link->pins, cookie, NULL, xa_limit_32b, &link->next_cookie,
				      GFP_KERNEL);
	mutex_unlock(&link->lock);
	return min(err, 0);
}

/* The broker does not read a frame that is past the tenant's limit, so it sends no UNPIN. */
static void unpin_if_unread(struct shim_link *link, struct shim_call *call)
{
	if (!call->sent || (call->result == -EMSGSIZE && !call->has_buffers)) {
		take_runs_back(link, cookie_of(call));
		unpin(link, cookie_of(call));
	}
}

int shim_pin_and_repeat(struct shim_link *link, const struct shim_call *first,
			struct shim_call **second)
{
	struct shim_pin *pin = kzalloc(sizeof(*pin), GFP_KERNEL_ACCOUNT);
	struct shim_call *call = NULL;
	u32 cookie = 0, sent = 0;
	int err;

	if (!pin)
		return -ENOMEM;
	pin->writable = le32_to_cpu(first->range.flags) & GPUKIT_RANGE_WRITABLE;
	err = pin_range(pin, &first->range);
	err = err ?: keep(link, &cookie, NULL);
	err = err ?: send_runs_ahead(link, pin, cookie, first->request.size, &sent);
	if (!err) {
		call = repeat(first, pin, cookie, sent);
		err = call ? keep(link, &cookie, pin) : -ENOMEM;
	}
	if (err) {
		if (sent)
			take_runs_back(link, cookie);
		xa_release(&link->pins, cookie);
		free_pin(pin, false);
		if (call)
			shim_call_put(call);
		return err;
	}

	call->undo = unpin_if_unread;
	err = shim_call_run(link, call);
	if (!call->sent || !call->abandoned)
		unpin_if_unread(link, call);
	*second = call;
	return err;
}

int shim_pins_receive(struct shim_link *link, u32 size)
{
	struct gpukit_unpin frame;
	int err;

	if (size != sizeof(frame))
		return shim_link_fail(link, "the broker's UNPIN is malformed");
	err = shim_link_read(link, &frame, sizeof(frame));
	if (!err)
		unpin(link, le64_to_cpu(frame.cookie));
	return err;
}

void shim_pins_end(struct shim_link *link)
{
	struct shim_pin *pin;
	unsigned long cookie;

	xa_for_each(&link->pins, cookie, pin)
		unpin(link, cookie);
}
