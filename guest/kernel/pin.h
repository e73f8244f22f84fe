/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* A process's own pages, which stay where they are for as long as the GPU may reach them. */

#ifndef SHIM_PIN_H
#define SHIM_PIN_H

#include "call.h"

/*
 * Pins the caller's pages that the reply to @first wants, and makes that IOCTL again with them.
 * Returns as shim_call_run. If there was a second call, @second is a reference to it.
 */
int shim_pin_and_repeat(struct shim_link *link, const struct shim_call *first,
			struct shim_call **second);

/* For the session: its handler of UNPIN, and the end of all its pins. */
int shim_pins_receive(struct shim_link *link, u32 size);
void shim_pins_end(struct shim_link *link);

#endif
