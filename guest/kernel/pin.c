// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "pin.h"

#define BATCH (PAGE_SIZE / sizeof(struct page *))

/* Pins are known by their cookie, never by address: a new buffer at an old address is new pages. */
struct shim_pin {
	bool writable;
	u32 run_count;
	struct gpukit_run runs[];
};

static void unpin_runs(const struct gpukit_run *run, u32 count, bool written)
{
	for (; count--; run++) {
		unpin_user_page_range_dirty_lock(pfn_to_page(PHYS_PFN(le64_to_cpu(run->offset))),
						 le64_to_cpu(run->length) >> PAGE_SHIFT, written);
		cond_resched();
	}
}

/* Does nothing if the pin has ended already. */
static void unpin(struct shim_link *link, unsigned long cookie)
{
	struct shim_pin *pin = xa_erase(&link->pins, cookie);

	if (pin)
		unpin_runs(pin->runs, pin->run_count, pin->writable);
	kvfree(pin);
}

static struct gpukit_pinned *pinned_of(const struct shim_call *call)
{
	return shim_frame_payload(&call->request);
}

static struct gpukit_run *runs_of(const struct shim_call *call)
{
	return (struct gpukit_run *)(pinned_of(call) + 1);
}

static u32 run_count_of(const struct shim_call *call)
{
	return le32_to_cpu(pinned_of(call)->run_count);
}

/* The frame may grow to @limit bytes. */
static int add_page(struct shim_call *call, struct page *page, size_t limit)
{
	struct gpukit_run *run = runs_of(call) + run_count_of(call) - 1;
	const u64 address = PFN_PHYS(page_to_pfn(page));

	if (!run_count_of(call) || le64_to_cpu(run->offset) + le64_to_cpu(run->length) != address) {
		if (call->request.size + sizeof(*run) > limit)
			return -EMSGSIZE;
		run = shim_frame_grow(&call->request, sizeof(*run));
		if (!run)
			return -ENOMEM;
		run->offset = cpu_to_le64(address);
		le32_add_cpu(&pinned_of(call)->run_count, 1);
	}
	le64_add_cpu(&run->length, PAGE_SIZE);
	return 0;
}

/* Whatever it returns, the pages that are pinned are those of the call's runs. */
static int pin_range(struct shim_call *call, const struct gpukit_range *range, bool writable,
		     size_t limit)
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
						FOLL_LONGTERM | (writable ? FOLL_WRITE : 0), pages);
		int i;

		if (count <= 0) {
			err = count == -ENOMEM ? -ENOMEM : -EFAULT;
			break;
		}
		for (i = 0; i < count; i++) {
			err = err ?: add_page(call, pages[i], limit);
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

/* Hands the call's runs to the link, under a new cookie. */
static int keep(struct shim_link *link, struct shim_call *call, bool writable)
{
	const u32 count = run_count_of(call);
	struct shim_pin *pin;
	int err = -ENODEV;
	u32 cookie;

	pin = kvmalloc(struct_size(pin, runs, count), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!pin)
		return -ENOMEM;
	pin->writable = writable;
	pin->run_count = count;
	memcpy(pin->runs, runs_of(call), flex_array_size(pin, runs, count));

	mutex_lock(&link->lock);
	if (!link->ended)
		err = xa_alloc_cyclic(&link->pins, &cookie, pin, xa_limit_32b, &link->next_cookie,
				      GFP_KERNEL);
	mutex_unlock(&link->lock);
	if (err < 0) {
		kvfree(pin);
		return err;
	}
	pinned_of(call)->cookie = cpu_to_le64(cookie);
	return 0;
}

static int add_ioctl(struct shim_call *call, const void *ioctl, size_t size)
{
	void *room;

	call->lead = call->request.size - sizeof(struct gpukit_header);
	room = shim_frame_grow(&call->request, size);
	if (!room)
		return -ENOMEM;
	memcpy(room, ioctl, size);
	return 0;
}

/* The broker does not read a frame that is past the tenant's limit, so it sends no UNPIN. */
static void unpin_if_unread(struct shim_link *link, struct shim_call *call)
{
	if (call->result == -EMSGSIZE && !call->has_buffers)
		unpin(link, le64_to_cpu(pinned_of(call)->cookie));
}

int shim_pin_and_repeat(struct shim_link *link, const struct shim_call *first,
			struct shim_call **second)
{
	const bool writable = le32_to_cpu(first->range.flags) & GPUKIT_RANGE_WRITABLE;
	const size_t ioctl_size = first->request.size - sizeof(struct gpukit_header);
	const struct gpukit_pinned pinned = {};
	struct shim_call *call = shim_call_new(GPUKIT_IOCTL_PINNED, &pinned, sizeof(pinned));
	int err;

	if (!call)
		return -ENOMEM;
	err = pin_range(call, &first->range, writable, GPUKIT_MAX_FRAME - ioctl_size);
	err = err ?: add_ioctl(call, shim_frame_payload(&first->request), ioctl_size);
	err = err ?: keep(link, call, writable);
	if (err) {
		unpin_runs(runs_of(call), run_count_of(call), false);
		shim_call_put(call);
		return err;
	}

	call->undo = unpin_if_unread;
	err = shim_call_run(link, call);
	if (!call->sent)
		unpin(link, le64_to_cpu(pinned_of(call)->cookie));
	else if (!call->abandoned)
		unpin_if_unread(link, call);
	if (err == -EMSGSIZE)
		pr_warn_ratelimited(
			"%s[%d]: its pages lie in %u pieces, too many for the tenant's frame_size\n",
			current->comm, task_tgid_nr(current), run_count_of(call));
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
