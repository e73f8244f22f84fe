/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* One connection to the broker. A file belongs to the link on which it was opened. */

#ifndef SHIM_LINK_H
#define SHIM_LINK_H

#include <linux/fs.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "frame.h"
#include "welcome.h"

#define SHIM_WHY_SIZE 256
#define SHIM_AHEAD_SIZE 2048

struct shim_window {
	u64 start; /* Guest-physical. */
	u64 size;  /* 0 if there is no window. */
	struct gpukit_token token;
};

/*
 * The thread that connects a link is its receiver: it alone reads, and ends the link. A caller
 * writes only what the socket takes at once and @sender the rest, so no signal cuts a frame short.
 */
struct shim_link {
	struct kref ref;
	struct socket *socket;
	struct shim_welcome welcome; /* Constant after the handshake. */
	struct shim_window window;   /* This too. */
	void *welcome_bytes;
	char why[SHIM_WHY_SIZE]; /* The receiver's reason for ending the link. */

	struct address_space areas; /* Every process's mappings of the window. */
	struct rw_semaphore faults; /* Read while pages of the window are entered in a process. */

	u8 ahead[SHIM_AHEAD_SIZE]; /* What the receiver has read ahead, from @ahead_at to
				      @ahead_end. */
	u32 ahead_at, ahead_end;

	struct mutex sending; /* Of the socket's writes and the next two. Taken before @lock. */
	struct shim_call *partial; /* A reference to the call that is written in part, */
	size_t written;		   /* and how far. */

	struct mutex files_lock;
	struct xarray files; /* The open ones, by number. */

	struct mutex lock; /* Of all below, and of the state of the calls. */
	bool ended;
	bool overdue;	     /* A bounded wait has run out, and no reply has come since. */
	struct xarray calls; /* Those not yet answered, by id. */
	u32 next_id;
	struct xarray pins; /* By cookie. Whoever erases one, with or without the lock, ends it. */
	u32 next_cookie;
	struct list_head unsent;
	struct work_struct sender;
};

/* @send is the work of @sender. */
struct shim_link *shim_link_new(work_func_t send);
struct shim_link *shim_link_get(struct shim_link *link);
void shim_link_put(struct shim_link *link);

/* For the receiver. If it fails, @link->why says why. */
int shim_link_connect(struct shim_link *link, u32 cid, u32 port);

/* For the receiver: reads exactly @size bytes of the current frame. */
int shim_link_read(struct shim_link *link, void *data, size_t size);

/* For the receiver: notes why the link must end. Returns -EPROTO. */
__printf(2, 3) int shim_link_fail(struct shim_link *link, const char *format, ...);

/* Writes from @done on, and moves that. With MSG_DONTWAIT, it may fail with -EAGAIN. */
int shim_link_write(struct shim_link *link, const struct shim_frame *frame, size_t *done,
		    int flags);

/* Makes the receiver and the sender give up. The link is connected, and has not ended. */
void shim_link_hang_up(struct shim_link *link);

#endif
