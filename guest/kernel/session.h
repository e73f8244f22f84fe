/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/* What a link's receiver does: the handshake, handing each frame to its handler, and the end. */

#ifndef SHIM_SESSION_H
#define SHIM_SESSION_H

#include "link.h"

/* In this order, once the link is connected. When one ends, @link->why says why. */
int shim_session_greet(struct shim_link *link);
void shim_session_serve(struct shim_link *link);

/* Last of all: ends the calls, mappings and pins, and closes the socket. */
void shim_session_end(struct shim_link *link);

#endif
