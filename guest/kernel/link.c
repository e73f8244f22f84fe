// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/mm.h>
#include <linux/net.h>
#include <linux/slab.h>
#include <net/sock.h>

#include <linux/vm_sockets.h>

#include "link.h"

/*
 * Newer kernels spread a packet of about 32 KiB or more over several descriptors, on which
 * vhost-device-vsock 0.3 stalls.
 */
#define LARGEST_WRITE (16 << 10)

struct shim_link *shim_link_new(work_func_t send)
{
	struct shim_link *link = kzalloc(sizeof(*link), GFP_KERNEL);

	if (!link)
		return NULL;
	kref_init(&link->ref);
	address_space_init_once(&link->areas);
	init_rwsem(&link->faults);
	mutex_init(&link->sending);
	mutex_init(&link->files_lock);
	xa_init(&link->files);
	mutex_init(&link->lock);
	xa_init_flags(&link->pins, XA_FLAGS_ALLOC1);
	xa_init_flags(&link->calls, XA_FLAGS_ALLOC1);
	INIT_LIST_HEAD(&link->unsent);
	INIT_WORK(&link->sender, send);
	return link;
}

struct shim_link *shim_link_get(struct shim_link *link)
{
	kref_get(&link->ref);
	return link;
}

static void release_link(struct kref *ref)
{
	struct shim_link *link = container_of(ref, struct shim_link, ref);

	xa_destroy(&link->files);
	xa_destroy(&link->calls);
	xa_destroy(&link->pins);
	kvfree(link->welcome_bytes);
	kfree(link);
}

void shim_link_put(struct shim_link *link)
{
	kref_put(&link->ref, release_link);
}

int shim_link_fail(struct shim_link *link, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vscnprintf(link->why, sizeof(link->why), format, args);
	va_end(args);
	return -EPROTO;
}

int shim_link_connect(struct shim_link *link, u32 cid, u32 port)
{
	struct sockaddr_vm address = { .svm_family = AF_VSOCK, .svm_cid = cid, .svm_port = port };
	int err;

	err = sock_create_kern(&init_net, AF_VSOCK, SOCK_STREAM, 0, &link->socket);
	if (err)
		return shim_link_fail(link, "this kernel has no vsock (error %d)", err);
	err = kernel_connect(link->socket, (void *)&address, sizeof(address), 0);
	if (err == -ENODEV)
		return shim_link_fail(link,
				      "this machine has no vsock device, or no driver for it");
	if (err)
		return shim_link_fail(link, "nobody listens (error %d)", err);
	return 0;
}

/* MSG_WAITALL would fail with ENOMEM for more than the socket's buffer holds. */
static int read_some(struct shim_link *link, void *data, size_t size)
{
	struct kvec piece = { .iov_base = data, .iov_len = size };
	struct msghdr message = {};
	int count = kernel_recvmsg(link->socket, &message, &piece, 1, size, 0);

	if (count == -EAGAIN)
		return shim_link_fail(link, "the broker does not answer");
	return count > 0 ? count : shim_link_fail(link, "the connection was closed");
}

int shim_link_read(struct shim_link *link, void *data, size_t size)
{
	while (size) {
		int count = min_t(size_t, size, link->ahead_end - link->ahead_at);

		if (count) {
			memcpy(data, link->ahead + link->ahead_at, count);
			link->ahead_at += count;
		} else if (size >= sizeof(link->ahead)) {
			count = read_some(link, data, size);
		} else {
			count = read_some(link, link->ahead, sizeof(link->ahead));
			link->ahead_at = 0;
			link->ahead_end = max(count, 0);
			count = min(count, 0);
		}
		if (count < 0)
			return count;
		data += count;
		size -= count;
	}
	return 0;
}

int shim_link_write(struct shim_link *link, const struct shim_frame *frame, size_t *done, int flags)
{
	while (*done < frame->size) {
		struct kvec piece = { .iov_base = frame->bytes + *done,
				      .iov_len =
					      min_t(size_t, frame->size - *done, LARGEST_WRITE) };
		struct msghdr message = { .msg_flags = MSG_NOSIGNAL | flags };
		int count = kernel_sendmsg(link->socket, &message, &piece, 1, piece.iov_len);

		if (count <= 0)
			return count ?: -EPIPE;
		*done += count;
	}
	return 0;
}

void shim_link_hang_up(struct shim_link *link)
{
	kernel_sock_shutdown(link->socket, SHUT_RDWR);
}
