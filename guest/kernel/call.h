/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* Requests in flight, and their replies. */

#ifndef SHIM_CALL_H
#define SHIM_CALL_H

#include <linux/completion.h>
#include <linux/kref.h>

#include "frame.h"
#include "link.h"

struct shim_call {
	struct kref ref;
	struct shim_frame request;
	size_t lead; /* The bytes of the payload that come before its gpukit_ioctl. */

	/*
	 * Set once the call is answered. With @has_buffers, @reply is laid out as @request.bytes
	 * without the lead, and has the buffers as the call left them.
	 */
	int result;
	u64 flags;
	bool has_buffers;
	u8 *reply;
	union {
		struct gpukit_range range;     /* With GPUKIT_REPLY_WANTS_PAGES. */
		struct gpukit_mapping mapping; /* For a MAP whose result is 0. */
	};

	/*
	 * Undoes a call that was answered after its caller had been killed. It runs in the
	 * receiver, so it must not wait for the broker.
	 */
	void (*undo)(struct shim_link *link, struct shim_call *call);

	struct list_head unsent; /* Empty once the sender has taken it. */
	struct completion answered;
	bool sent;
	bool abandoned;
};

/* NULL if there is no memory. More can be added to @call->request until it is submitted. */
struct shim_call *shim_call_new(enum gpukit_type type, const void *payload, size_t size);
void shim_call_put(struct shim_call *call);

/*
 * Makes the call, and returns its result: -ENODEV once the link has ended. Only a fatal signal ends
 * the wait, with -EINTR. The call is then abandoned: it is either never sent, or undone.
 */
int shim_call_run(struct shim_link *link, struct shim_call *call);

/*
 * Gives something back to the broker. The request is made whatever becomes of the caller, and its
 * result is not looked at. The second form is not for the receiver.
 */
void shim_tell(struct shim_link *link, enum gpukit_type type, const void *payload, size_t size);
void shim_tell_and_wait(struct shim_link *link, enum gpukit_type type, const void *payload,
			size_t size);

/* For the session: its sender, its handler of REPLY, and the end of all its calls. */
void shim_calls_send(struct work_struct *sender);
int shim_calls_receive(struct shim_link *link, u32 id, u32 size);
void shim_calls_fail(struct shim_link *link);

#endif
