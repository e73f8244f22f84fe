// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/mm.h>
#include <linux/net.h>
#include <linux/slab.h>
#include <net/sock.h>

#include "call.h"
#include "event.h"
#include "map.h"
#include "pin.h"
#include "session.h"
#include "window.h"

/* Long enough for a worker that is being restarted. */
#define HANDSHAKE_SECONDS 30

static int skip(struct shim_link *link, u32 size)
{
	u8 scrap[256];

	while (size) {
		u32 piece = min_t(u32, size, sizeof(scrap));
		int err = shim_link_read(link, scrap, piece);

		if (err)
			return err;
		size -= piece;
	}
	return 0;
}

static int receive_error(struct shim_link *link, u32 size)
{
	struct {
		struct gpukit_error fixed;
		char text[SHIM_WHY_SIZE - 32];
	} error = {};
	int err = shim_link_read(link, &error, min_t(u32, size, sizeof(error)));

	if (err)
		return err;
	shim_tame_text(error.text, sizeof(error.text));
	return shim_link_fail(link, "the broker refuses: %s",
			      error.text[0] ? error.text : "it gives no reason");
}

static int receive_welcome(struct shim_link *link, u32 size)
{
	const char *problem;
	int err;

	link->welcome_bytes = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
	if (!link->welcome_bytes)
		return shim_link_fail(link, "there is no memory for the handshake");
	err = shim_link_read(link, link->welcome_bytes, size);
	if (err)
		return err;
	problem = shim_welcome_parse(&link->welcome, link->welcome_bytes, size);
	if (problem)
		return shim_link_fail(link, "the broker's handshake is malformed: %s", problem);
	return 0;
}

/* Reads one frame. Each type's handler reads the whole payload, or fails. */
static int receive_frame(struct shim_link *link)
{
	bool greeted = link->welcome.fixed;
	struct gpukit_header header;
	u32 size, type;
	int err;

	err = shim_link_read(link, &header, sizeof(header));
	if (err)
		return err;
	size = le32_to_cpu(header.size);
	type = le16_to_cpu(header.type);
	if (le32_to_cpu(header.magic) != GPUKIT_MAGIC)
		return shim_link_fail(link, "the host does not speak gpukit's protocol");
	if (le16_to_cpu(header.version) != GPUKIT_PROTOCOL_VERSION)
		return shim_link_fail(
			link, "the broker speaks protocol version %u, and this module version %u",
			le16_to_cpu(header.version), GPUKIT_PROTOCOL_VERSION);
	if (size > GPUKIT_MAX_FRAME - sizeof(header))
		return shim_link_fail(link, "the broker sent an oversized frame");

	switch (type) {
	case GPUKIT_ERROR:
		return receive_error(link, size);
	case GPUKIT_WELCOME:
		if (!greeted)
			return receive_welcome(link, size);
		break;
	case GPUKIT_REPLY:
		return shim_calls_receive(link, le32_to_cpu(header.id), size);
	case GPUKIT_EVENT:
		return shim_events_receive(link, size);
	case GPUKIT_UNPIN:
		return shim_pins_receive(link, size);
	case GPUKIT_TENANTS:
		return shim_link_fail(link, "this is the broker's status socket, not a tenant's");
	default:
		if (type >= GPUKIT_FIRST_PUSHED)
			return skip(link, size);
	}
	return shim_link_fail(link, "the broker sent an unexpected frame of type %u", type);
}

static void set_patience(struct shim_link *link, long timeout)
{
	WRITE_ONCE(link->socket->sk->sk_rcvtimeo, timeout);
	WRITE_ONCE(link->socket->sk->sk_sndtimeo, timeout);
}

int shim_session_greet(struct shim_link *link)
{
	struct {
		struct gpukit_hello fixed;
		struct gpukit_token token;
	} hello = { .fixed.memory_bytes = cpu_to_le64(GPUKIT_NO_LIMIT) };
	size_t size = sizeof(hello.fixed), written = 0;
	struct shim_frame frame;
	int err = 0;

	shim_window_take(link);
	if (link->window.size) {
		hello.fixed.capabilities = cpu_to_le64(GPUKIT_CAN_WINDOW);
		hello.token = link->window.token;
		size = sizeof(hello);
	}
	if (shim_frame_init(&frame, GPUKIT_HELLO, &hello, size))
		return shim_link_fail(link, "there is no memory for the handshake");
	shim_frame_header(&frame)->id = cpu_to_le32(1);
	set_patience(link, HANDSHAKE_SECONDS * HZ);
	/* If this fails, the broker may still have said why it hung up. */
	shim_link_write(link, &frame, &written, 0);
	shim_frame_free(&frame);
	while (!err && !link->welcome.fixed)
		err = receive_frame(link);
	set_patience(link, MAX_SCHEDULE_TIMEOUT);
	return err;
}

void shim_session_serve(struct shim_link *link)
{
	while (!receive_frame(link))
		cond_resched();
}

void shim_session_end(struct shim_link *link)
{
	mutex_lock(&link->lock);
	WRITE_ONCE(link->ended, true);
	mutex_unlock(&link->lock);
	if (!link->socket)
		return;
	/* First, since the broker gives the window's pages to others once it sees the end. */
	shim_mappings_end(link);
	shim_window_return();
	shim_link_hang_up(link);
	shim_calls_fail(link);
	shim_pins_end(link);
	shim_events_end(link);
	sock_release(link->socket);
	link->socket = NULL;
}
