// SPDX-License-Identifier: MIT OR GPL-2.0
#include "event.h"
#include "call.h"

#define FIRED (EPOLLIN | EPOLLPRI)

int shim_events_watch(struct shim_file *file)
{
	const struct gpukit_poll poll = { .file = cpu_to_le32(file->number) };
	struct shim_call *call = shim_call_new(GPUKIT_POLL, &poll, sizeof(poll));
	int err;

	if (!call)
		return -ENOMEM;
	err = shim_call_run(file->link, call);
	shim_call_put(call);
	return err;
}

int shim_events_receive(struct shim_link *link, u32 size)
{
	struct gpukit_poll event;
	struct shim_file *file;
	int err;

	if (size != sizeof(event))
		return shim_link_fail(link, "the broker's EVENT is malformed");
	err = shim_link_read(link, &event, sizeof(event));
	if (err)
		return err;
	mutex_lock(&link->files_lock);
	file = xa_load(&link->files, le32_to_cpu(event.file)); /* It may just have been closed. */
	if (file) {
		atomic_set(&file->fired, 1);
		wake_up_poll(&file->pollers, FIRED);
	}
	mutex_unlock(&link->files_lock);
	return 0;
}

void shim_events_end(struct shim_link *link)
{
	struct shim_file *file;
	unsigned long number;

	mutex_lock(&link->files_lock);
	xa_for_each(&link->files, number, file)
		wake_up_all(&file->pollers);
	mutex_unlock(&link->files_lock);
}

/* As in the driver, the poll that reports an event clears it. */
__poll_t shim_poll(struct file *filp, poll_table *wait)
{
	struct shim_file *file = filp->private_data;

	poll_wait(filp, &file->pollers, wait);
	if (READ_ONCE(file->link->ended))
		return EPOLLERR | EPOLLHUP;
	return (poll_requested_events(wait) & FIRED) && atomic_xchg(&file->fired, 0) ? FIRED : 0;
}
