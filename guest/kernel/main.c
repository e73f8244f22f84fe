// SPDX-License-Identifier: MIT OR GPL-2.0
/* NVIDIA's device files in a virtual machine, served by a gpukit broker on its host. */

#include <linux/module.h>
#include <linux/socket.h>
#include <linux/vm_sockets.h>

#include "dial.h"
#include "fops.h"
#include "nodes.h"
#include "window.h"

static unsigned int port = 9999;
module_param(port, uint, 0444);
MODULE_PARM_DESC(port, "The broker's vsock port (default 9999)");

static unsigned int cid = VMADDR_CID_HOST;
module_param(cid, uint, 0444);
MODULE_PARM_DESC(cid, "The broker's vsock address (default 2, the host)");

static ushort mode = 0666;
module_param(mode, ushort, 0444);
MODULE_PARM_DESC(mode, "The permissions of the device files (default 0666)");

static int __init shim_init(void)
{
	int err;

	if (!mode || mode > 0777) {
		pr_err("mode=%#o is not a mode such as 0660\n", mode);
		return -EINVAL;
	}
	err = shim_nodes_init(&shim_fops, mode);
	if (err)
		return err;
	err = shim_window_init();
	if (err)
		goto drop_nodes;
	err = shim_dial_start(cid, port);
	if (!err)
		return 0;

	shim_window_exit();
drop_nodes:
	shim_nodes_exit();
	return err;
}

static void __exit shim_exit(void)
{
	shim_dial_stop();
	shim_window_exit();
	shim_nodes_exit();
}

module_init(shim_init);
module_exit(shim_exit);

MODULE_DESCRIPTION("NVIDIA's device files, served by a gpukit broker over vsock");
MODULE_LICENSE("Dual MIT/GPL");
MODULE_SOFTDEP("pre: vmw_vsock_virtio_transport");
