// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "call.h"
#include "dial.h"
#include "event.h"
#include "file.h"
#include "fops.h"
#include "gather.h"
#include "map.h"
#include "nodes.h"
#include "pin.h"

/* The number of a file from an earlier broker would name another's. */
static int number_of(const struct shim_link *link, int fd)
{
	struct file *filp = fd < 0 ? NULL : fget(fd);
	const struct shim_file *file;
	int number;

	if (!filp)
		return -1;
	file = filp->private_data;
	number = filp->f_op == &shim_fops && file->link == link ? file->number : -1;
	fput(filp);
	return number;
}

static void undo_open(struct shim_link *link, struct shim_call *open)
{
	const struct gpukit_close close = { .file = cpu_to_le32(open->result) };

	if (open->result > 0)
		shim_tell(link, GPUKIT_CLOSE, &close, sizeof(close));
}

/* Returns the file's number. */
static int open_on_host(struct shim_link *link, enum gpukit_node node, u32 minor)
{
	const struct gpukit_open open = {
		.node = cpu_to_le32(node), .minor = cpu_to_le32(node == GPUKIT_NODE_GPU ? minor : 0)
	};
	struct shim_call *call = shim_call_new(GPUKIT_OPEN, &open, sizeof(open));
	int result;

	if (!call)
		return -ENOMEM;
	call->undo = undo_open;
	result = shim_call_run(link, call);
	shim_call_put(call);
	return result;
}

static void close_file(struct shim_file *file)
{
	const struct gpukit_close close = { .file = cpu_to_le32(file->number) };

	mutex_lock(&file->link->files_lock);
	xa_cmpxchg(&file->link->files, file->number, file, NULL, 0);
	mutex_unlock(&file->link->files_lock);
	/* Whoever goes on expects the file's memory to be free. */
	shim_tell_and_wait(file->link, GPUKIT_CLOSE, &close, sizeof(close));
	shim_link_put(file->link);
	kfree(file);
}

/* @file is open on the host. It is closed again if this fails. */
static int install(struct shim_file *file, struct inode *inode, struct file *filp)
{
	int err;

	init_waitqueue_head(&file->pollers);
	mutex_lock(&file->link->files_lock);
	err = xa_insert(&file->link->files, file->number, file, GFP_KERNEL);
	mutex_unlock(&file->link->files_lock);
	if (err) {
		close_file(file);
		return err;
	}
	filp->private_data = file;
	return nonseekable_open(inode, filp);
}

static int shim_open(struct inode *inode, struct file *filp)
{
	struct shim_file *file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);
	bool again = true;
	int result, tries;

	if (!file)
		return -ENOMEM;
	file->node = shim_node_of(inode->i_rdev);

	/* The first try may be how the module learns that the broker was restarted. */
	for (tries = 0; tries < 2 && again; tries++) {
		file->link = shim_dial();
		if (IS_ERR(file->link)) {
			result = PTR_ERR(file->link);
			break;
		}
		result = open_on_host(file->link, file->node, iminor(inode));
		if (result > 0) {
			file->number = result;
			return install(file, inode, filp);
		}
		again = result == -ENODEV && READ_ONCE(file->link->ended);
		shim_link_put(file->link);
	}
	kfree(file);
	return result;
}

static int shim_release(struct inode *inode, struct file *filp)
{
	close_file(filp->private_data);
	return 0;
}

/* Makes an IOCTL that has its buffers, and does what its reply asks for. */
static int run_ioctl(struct shim_file *file, struct shim_call *call,
		     const struct shim_gather *gather)
{
	int result = shim_call_run(file->link, call);
	struct shim_call *second = NULL;

	if (!result && (call->flags & GPUKIT_REPLY_WANTS_PAGES)) {
		result = shim_pin_and_repeat(file->link, call, &second);
		call = second;
	}
	if (call && !call->abandoned && call->has_buffers) {
		if (call->flags & GPUKIT_REPLY_HAS_EVENTS)
			result = shim_events_watch(file) ?: result;
		result = shim_scatter(gather, call->reply) ?: result;
	}
	if (second)
		shim_call_put(second);
	return result;
}

static long shim_ioctl(struct file *filp, unsigned int request, unsigned long argument)
{
	struct shim_file *file = filp->private_data;
	const struct gpukit_ioctl ioctl = { .file = cpu_to_le32(file->number),
					    .request = cpu_to_le32(request),
					    .pid = cpu_to_le32(task_tgid_nr(current)) };
	struct shim_gather gather = { .link = file->link,
				      .number_of = number_of,
				      .user = from_kuid(&init_user_ns, current_euid()) };
	struct shim_call *call;
	int result;

	call = shim_call_new(GPUKIT_IOCTL, &ioctl, sizeof(ioctl));
	if (!call)
		return -ENOMEM;
	gather.frame = &call->request;
	result = shim_gather(&gather, file->node, request, argument)
			 ?: run_ioctl(file, call, &gather);
	shim_gather_free(&gather);
	shim_call_put(call);
	return result;
}

const struct file_operations shim_fops = {
	.owner = THIS_MODULE,
	.open = shim_open,
	.release = shim_release,
	.unlocked_ioctl = shim_ioctl,
	.mmap = shim_mmap,
	.poll = shim_poll,
};
