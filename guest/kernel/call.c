// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/socket.h>

#include "call.h"

#define LINGER_TIME (2 * HZ)

/* So each buffer lies at the same offset in a request and in its reply. */
static_assert(sizeof(struct gpukit_ioctl) == sizeof(struct gpukit_reply));
#define FIRST_BUFFER (sizeof(struct gpukit_header) + sizeof(struct gpukit_reply))

struct shim_call *shim_call_new(enum gpukit_type type, const void *payload, size_t size)
{
	struct shim_call *call = kzalloc(sizeof(*call), GFP_KERNEL_ACCOUNT);

	if (!call)
		return NULL;
	if (shim_frame_init(&call->request, type, payload, size)) {
		kfree(call);
		return NULL;
	}
	kref_init(&call->ref);
	INIT_LIST_HEAD(&call->unsent);
	init_completion(&call->answered);
	return call;
}

static void release_call(struct kref *ref)
{
	struct shim_call *call = container_of(ref, struct shim_call, ref);

	shim_frame_free(&call->request);
	kvfree(call->reply);
	kfree(call);
}

void shim_call_put(struct shim_call *call)
{
	kref_put(&call->ref, release_call);
}

static u32 type_of(const struct shim_call *call)
{
	return le16_to_cpu(shim_frame_header(&call->request)->type);
}

static bool is_ioctl(const struct shim_call *call)
{
	return type_of(call) == GPUKIT_IOCTL || type_of(call) == GPUKIT_IOCTL_PINNED;
}

static u32 buffers_of(const struct shim_call *call)
{
	const struct gpukit_ioctl *ioctl = shim_frame_payload(&call->request) + call->lead;

	return is_ioctl(call) ? le32_to_cpu(ioctl->buffer_count) : 0;
}

/* Of a reply that has the buffers. */
static size_t reply_size(const struct shim_call *call)
{
	return call->request.size - call->lead;
}

static struct shim_call *take_unsent(struct shim_link *link)
{
	struct shim_call *call;

	mutex_lock(&link->lock);
	call = link->ended ? NULL
			   : list_first_entry_or_null(&link->unsent, struct shim_call, unsent);
	if (call) {
		list_del_init(&call->unsent);
		call->sent = true;
		kref_get(&call->ref);
	}
	mutex_unlock(&link->lock);
	return call;
}

/* Writes the next call, or more of it. The caller holds @link->sending. -ENOENT if there is none.
 */
static int send_next(struct shim_link *link, int flags)
{
	int err;

	if (!link->partial) {
		link->partial = take_unsent(link);
		link->written = 0;
	}
	if (!link->partial)
		return -ENOENT;
	err = shim_link_write(link, &link->partial->request, &link->written, flags);
	if (!err) {
		shim_call_put(link->partial);
		link->partial = NULL;
	}
	return err;
}

void shim_calls_send(struct work_struct *sender)
{
	struct shim_link *link = container_of(sender, struct shim_link, sender);
	int err;

	mutex_lock(&link->sending);
	while (!(err = send_next(link, 0)))
		cond_resched();
	if (err != -ENOENT)
		shim_link_hang_up(link);
	mutex_unlock(&link->sending);
}

/* Waking the sender would cost as much as the call, so the caller tries first. */
static void flush(struct shim_link *link)
{
	bool left = false;

	if (mutex_trylock(&link->sending)) {
		send_next(link, MSG_DONTWAIT);
		left = link->partial;
		mutex_unlock(&link->sending);
	}
	mutex_lock(&link->lock);
	if (!link->ended && (left || !list_empty(&link->unsent)))
		queue_work(system_unbound_wq, &link->sender);
	mutex_unlock(&link->lock);
}

static int submit(struct shim_link *link, struct shim_call *call)
{
	int err = -ENODEV;
	u32 id;

	/* Taken now, so that the caller pays for it and the receiver cannot run out. */
	if (buffers_of(call)) {
		call->reply = kvmalloc(reply_size(call), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
		if (!call->reply)
			return -ENOMEM;
	}

	mutex_lock(&link->lock);
	if (!link->ended)
		err = xa_alloc_cyclic(&link->calls, &id, call, xa_limit_32b, &link->next_id,
				      GFP_KERNEL);
	if (err >= 0) {
		shim_frame_header(&call->request)->id = cpu_to_le32(id);
		kref_get(&call->ref);
		list_add_tail(&call->unsent, &link->unsent);
	}
	mutex_unlock(&link->lock);
	if (err < 0)
		return err;
	flush(link);
	return 0;
}

/* Leaves the link's reference to the caller, who holds the link's lock. */
static void forget(struct shim_link *link, struct shim_call *call)
{
	list_del_init(&call->unsent);
	xa_erase(&link->calls, le32_to_cpu(shim_frame_header(&call->request)->id));
}

/* False if the answer came first. */
static bool abandon(struct shim_link *link, struct shim_call *call)
{
	bool answered;

	mutex_lock(&link->lock);
	answered = completion_done(&call->answered);
	call->abandoned = !answered;
	if (!list_empty(&call->unsent)) {
		forget(link, call);
		shim_call_put(call);
	}
	mutex_unlock(&link->lock);
	return !answered;
}

int shim_call_run(struct shim_link *link, struct shim_call *call)
{
	int err = submit(link, call);

	if (err)
		return err;
	if (wait_for_completion_killable(&call->answered) && abandon(link, call))
		return -EINTR;
	return call->result;
}

/* For callers that no signal can reach any more. */
static void linger(struct shim_link *link, struct shim_call *call)
{
	/* A process with many files waits for a stalled broker only once. */
	if (READ_ONCE(link->overdue) || wait_for_completion_timeout(&call->answered, LINGER_TIME))
		return;
	mutex_lock(&link->lock);
	WRITE_ONCE(link->overdue, !completion_done(&call->answered));
	mutex_unlock(&link->lock);
}

static void tell(struct shim_link *link, struct shim_call *call, bool wait)
{
	int err = call ? submit(link, call) : -ENOMEM;

	if (err && err != -ENODEV)
		pr_err_ratelimited(
			"no memory to free a file or mapping, which stays on the host\n");
	if (!err && wait && (current->flags & (PF_EXITING | PF_KTHREAD)))
		linger(link, call);
	else if (!err && wait)
		wait_for_completion_killable(&call->answered);
	if (call)
		shim_call_put(call);
}

void shim_tell(struct shim_link *link, enum gpukit_type type, const void *payload, size_t size)
{
	tell(link, shim_call_new(type, payload, size), false);
}

void shim_tell_and_wait(struct shim_link *link, enum gpukit_type type, const void *payload,
			size_t size)
{
	tell(link, shim_call_new(type, payload, size), true);
}

static void answer(struct shim_link *link, struct shim_call *call, int result, bool has_buffers)
{
	bool abandoned;

	mutex_lock(&link->lock);
	forget(link, call);
	call->result = result;
	call->has_buffers = has_buffers;
	abandoned = call->abandoned;
	WRITE_ONCE(link->overdue, false);
	complete_all(&call->answered);
	mutex_unlock(&link->lock);
	if (abandoned && call->undo)
		call->undo(link, call);
	shim_call_put(call);
}

static bool same_sizes(const struct shim_call *call)
{
	size_t at = FIRST_BUFFER;

	while (at < reply_size(call)) {
		const struct gpukit_buffer *ours = (void *)(call->request.bytes + call->lead + at);
		const struct gpukit_buffer *theirs = (void *)(call->reply + at);

		if (theirs->size != ours->size)
			return false;
		at += sizeof(*ours) + ALIGN(le32_to_cpu(ours->size), 8);
	}
	return true;
}

static int malformed(struct shim_link *link, const char *problem)
{
	return shim_link_fail(link, "the broker's reply is malformed: %s", problem);
}

static int receive_buffers(struct shim_link *link, struct shim_call *call, u32 size)
{
	int err;

	if (size != reply_size(call) - FIRST_BUFFER)
		return malformed(link, "it has the wrong size");
	err = shim_link_read(link, call->reply + FIRST_BUFFER, size);
	if (!err && !same_sizes(call))
		return malformed(link, "a buffer has the wrong size");
	return err;
}

/* The one buffer of a reply that has a struct of the protocol's own. */
static int receive_struct(struct shim_link *link, void *into, size_t wanted, u32 size)
{
	struct gpukit_buffer buffer;
	int err;

	if (size != sizeof(buffer) + wanted)
		return malformed(link, "it has the wrong size");
	err = shim_link_read(link, &buffer, sizeof(buffer));
	if (!err && le32_to_cpu(buffer.size) != wanted)
		return malformed(link, "a buffer has the wrong size");
	return err ?: shim_link_read(link, into, wanted);
}

int shim_calls_receive(struct shim_link *link, u32 id, u32 size)
{
	struct gpukit_reply reply;
	struct shim_call *call;
	bool wants_pages, maps;
	int result, err;
	u32 buffers;

	/* Only this thread takes a call that has been sent off the link. */
	mutex_lock(&link->lock);
	call = xa_load(&link->calls, id);
	if (call && !list_empty(&call->unsent))
		call = NULL;
	mutex_unlock(&link->lock);
	if (!call)
		return malformed(link, "it answers no request");

	if (size < sizeof(reply))
		return malformed(link, "it is cut short");
	err = shim_link_read(link, &reply, sizeof(reply));
	if (err)
		return err;
	size -= sizeof(reply);
	result = le32_to_cpu(reply.result);
	buffers = le32_to_cpu(reply.buffer_count);
	wants_pages = le64_to_cpu(reply.flags) & GPUKIT_REPLY_WANTS_PAGES;
	maps = !result && type_of(call) == GPUKIT_MAP;

	/* From ERESTARTSYS on, numbers are the kernel's own, and would have the call made again. */
	if (result <= -ERESTARTSYS || (!result && type_of(call) == GPUKIT_OPEN) ||
	    (result > 0 && type_of(call) != GPUKIT_OPEN && !is_ioctl(call)))
		return malformed(link, "its result is out of range");
	if (wants_pages && (result || type_of(call) != GPUKIT_IOCTL))
		return malformed(link, "it wants pages for a call that can have none");
	if (wants_pages || maps ? buffers != 1
				: buffers != buffers_of(call) && (buffers || result >= 0))
		return malformed(link, "it has the wrong number of buffers");

	if (wants_pages)
		err = receive_struct(link, &call->range, sizeof(call->range), size);
	else if (maps)
		err = receive_struct(link, &call->mapping, sizeof(call->mapping), size);
	else if (buffers)
		err = receive_buffers(link, call, size);
	else if (size)
		err = malformed(link, "it has the wrong size");
	if (err)
		return err;
	call->flags = le64_to_cpu(reply.flags);
	answer(link, call, result, buffers && !wants_pages && !maps);
	return 0;
}

void shim_calls_fail(struct shim_link *link)
{
	struct shim_call *call;
	unsigned long id;

	cancel_work_sync(&link->sender);
	mutex_lock(&link->sending);
	if (link->partial)
		shim_call_put(link->partial);
	link->partial = NULL;
	mutex_unlock(&link->sending);

	/* Then no caller that is killed can take its call back any more. */
	mutex_lock(&link->lock);
	while (!list_empty(&link->unsent))
		list_del_init(link->unsent.next);
	mutex_unlock(&link->lock);

	xa_for_each(&link->calls, id, call)
		answer(link, call, -ENODEV, false);
}
