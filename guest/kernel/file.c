// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "call.h"
#include "dial.h"
#include "file.h"
#include "gather.h"
#include "nodes.h"

/* Returns the call, or NULL if it could not be queued. */
static struct shim_call *submit_close(struct shim_link *link, u32 number)
{
	const struct gpukit_close close = { .file = cpu_to_le32(number) };
	struct shim_call *call = shim_call_new(GPUKIT_CLOSE, &close, sizeof(close));
	int err = call ? shim_call_submit(link, call) : -ENOMEM;

	if (!err)
		return call;
	if (err != -ENODEV)
		pr_err_ratelimited("no memory to close a file, which stays open on the host\n");
	if (call)
		shim_call_put(call);
	return NULL;
}

static void release_file(struct kref *ref)
{
	struct shim_file *file = container_of(ref, struct shim_file, ref);
	struct shim_call *call = submit_close(file->link, file->number);

	/* Whoever goes on expects the file's memory to be free. A process that exits gets no
	 * signal. */
	if (call) {
		if (current->flags & (PF_EXITING | PF_KTHREAD))
			shim_call_linger(file->link, call);
		else
			wait_for_completion_killable(&call->answered);
		shim_call_put(call);
	}
	shim_link_put(file->link);
	kfree(file);
}

void shim_file_put(struct shim_file *file)
{
	kref_put(&file->ref, release_file);
}

struct shim_file *shim_file_of(int fd)
{
	struct file *filp = fd < 0 ? NULL : fget(fd);
	struct shim_file *file = NULL;

	if (!filp)
		return NULL;
	if (filp->f_op == &shim_fops) {
		file = filp->private_data;
		kref_get(&file->ref);
	}
	fput(filp);
	return file;
}

static void undo_open(struct shim_link *link, struct shim_call *open)
{
	struct shim_call *close = open->result > 0 ? submit_close(link, open->result) : NULL;

	if (close)
		shim_call_put(close);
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

static int shim_open(struct inode *inode, struct file *filp)
{
	struct shim_file *file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);
	bool again = true;
	int result, tries;

	if (!file)
		return -ENOMEM;
	kref_init(&file->ref);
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
			filp->private_data = file;
			return nonseekable_open(inode, filp);
		}
		again = result == -ENODEV && READ_ONCE(file->link->ended);
		shim_link_put(file->link);
	}
	kfree(file);
	return result;
}

static int shim_release(struct inode *inode, struct file *filp)
{
	shim_file_put(filp->private_data);
	return 0;
}

static long shim_ioctl(struct file *filp, unsigned int request, unsigned long argument)
{
	struct shim_file *file = filp->private_data;
	const struct gpukit_ioctl ioctl = { .file = cpu_to_le32(file->number),
					    .request = cpu_to_le32(request),
					    .pid = cpu_to_le32(task_tgid_nr(current)) };
	struct shim_gather gather = { .link = file->link };
	struct shim_call *call;
	int result;

	call = shim_call_new(GPUKIT_IOCTL, &ioctl, sizeof(ioctl));
	if (!call)
		return -ENOMEM;
	gather.frame = &call->request;
	result = shim_gather(&gather, file->node, request, argument);
	if (!result) {
		result = shim_call_run(file->link, call);
		if (!call->abandoned && call->has_buffers)
			result = shim_scatter(&gather, call->reply) ?: result;
	}
	shim_gather_free(&gather);
	shim_call_put(call);
	return result;
}

static int shim_mmap(struct file *filp, struct vm_area_struct *vma)
{
	pr_warn_ratelimited("%s[%d]: mmap of %pD refused: GPU memory cannot be mapped into a VM\n",
			    current->comm, task_tgid_nr(current), filp);
	return -ENODEV;
}

/* No event reaches a VM. Without this method the file would always be ready. */
static __poll_t shim_poll(struct file *filp, poll_table *wait)
{
	return 0;
}

const struct file_operations shim_fops = {
	.owner = THIS_MODULE,
	.open = shim_open,
	.release = shim_release,
	.unlocked_ioctl = shim_ioctl,
	.mmap = shim_mmap,
	.poll = shim_poll,
};
