// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/kthread.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/wait.h>

#include "call.h"
#include "dial.h"
#include "nodes.h"
#include "session.h"
#include "window.h"

/* Between attempts that no open has asked for. */
#define SHORTEST_PAUSE (HZ / 4)
#define LONGEST_PAUSE (10 * HZ)

#define FIRST_ATTEMPT_TIME (10 * HZ)

static u32 broker_cid, broker_port;
static struct task_struct *thread;
static DECLARE_WAIT_QUEUE_HEAD(changed);

static DEFINE_MUTEX(lock); /* Of all below. No link's lock is taken under it. */
static struct shim_link *connected;
static bool greeted; /* Files can be opened on @connected. */
static bool wanted;  /* An open waits for a new attempt. */
static bool stopping;
static unsigned long attempts_begun, attempts_over;

/* Logs each cause once, however often it comes back. */
static void report(const char *why)
{
	static char last[SHIM_WHY_SIZE];

	if (*why && strcmp(why, last) && !READ_ONCE(stopping))
		pr_warn("no broker at vsock %u:%u: %s\n", broker_cid, broker_port, why);
	strscpy(last, why, sizeof(last));
}

/* False if the module is being unloaded. */
static bool set_connected(struct shim_link *link)
{
	bool go_on;

	mutex_lock(&lock);
	go_on = !stopping;
	connected = link;
	greeted = false;
	mutex_unlock(&lock);
	return go_on;
}

static void begin_attempt(void)
{
	mutex_lock(&lock);
	WRITE_ONCE(wanted, false);
	attempts_begun++;
	mutex_unlock(&lock);
}

static void end_attempt(bool success)
{
	mutex_lock(&lock);
	greeted = success;
	WRITE_ONCE(attempts_over, attempts_begun);
	mutex_unlock(&lock);
	wake_up_all(&changed);
}

/* Makes one link, and serves it for as long as it lasts. False if it never worked. */
static bool run_link(struct shim_link *link)
{
	const struct shim_welcome *welcome = &link->welcome;

	if (shim_link_connect(link, broker_cid, broker_port) || !set_connected(link) ||
	    shim_session_greet(link))
		return false;
	if (shim_nodes_show(welcome)) {
		shim_link_fail(link, "the GPUs' files cannot be made");
		return false;
	}
	report("");
	pr_info("connected as tenant %s, with %u GPU%s on driver %s\n", welcome->fixed->tenant,
		welcome->gpu_count, welcome->gpu_count == 1 ? "" : "s",
		welcome->fixed->driver_version);
	if (shim_window_lack(link))
		pr_info("control calls only: %s\n", shim_window_lack(link));
	end_attempt(true);
	shim_session_serve(link);
	return true;
}

static int keep_dialing(void *unused)
{
	long pause = SHORTEST_PAUSE;

	while (!kthread_should_stop()) {
		struct shim_link *link = shim_link_new(shim_calls_send);
		bool worked = false;

		begin_attempt();
		if (link) {
			worked = run_link(link);
			set_connected(NULL);
			report(link->why);
			shim_session_end(link);
			shim_link_put(link);
		}
		if (!worked)
			end_attempt(false);
		pause = worked ? SHORTEST_PAUSE : min_t(long, 2 * pause, LONGEST_PAUSE);
		wait_event_idle_timeout(changed, READ_ONCE(wanted) || kthread_should_stop(), pause);
	}
	return 0;
}

struct shim_link *shim_dial(void)
{
	struct shim_link *link = ERR_PTR(-ENODEV);
	unsigned long before, over;

	mutex_lock(&lock);
	/* An attempt that is under way may have begun before the broker did. */
	before = attempts_begun;
	while (!greeted && attempts_over <= before) {
		over = attempts_over;
		if (attempts_begun == before)
			WRITE_ONCE(wanted, true);
		mutex_unlock(&lock);
		wake_up_all(&changed);
		if (wait_event_killable(changed, READ_ONCE(attempts_over) != over))
			return ERR_PTR(-EINTR);
		mutex_lock(&lock);
	}
	if (greeted)
		link = shim_link_get(connected);
	mutex_unlock(&lock);
	return link;
}

int shim_dial_start(u32 cid, u32 port)
{
	broker_cid = cid;
	broker_port = port;
	thread = kthread_run(keep_dialing, NULL, "nvidia-shim");
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	wait_event_killable_timeout(changed, READ_ONCE(attempts_over), FIRST_ATTEMPT_TIME);
	return 0;
}

void shim_dial_stop(void)
{
	mutex_lock(&lock);
	WRITE_ONCE(stopping, true);
	if (connected)
		shim_link_hang_up(connected);
	mutex_unlock(&lock);
	kthread_stop(thread);
}
