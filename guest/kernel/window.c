// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/io.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/wait.h>

#include "window.h"

#define IVSHMEM_DEVICE 0x1110
#define IVSHMEM_MEMORY_BAR 2

static DECLARE_WAIT_QUEUE_HEAD(returned);

static DEFINE_MUTEX(lock); /* Of all below. */
static struct shim_window window;
static struct shim_link *user;

/* Leaves other ivshmem devices to whoever they are meant for. */
static int read_window(struct pci_dev *device, struct shim_window *found)
{
	struct gpukit_window first_page;
	void __iomem *bytes;

	found->start = pci_resource_start(device, IVSHMEM_MEMORY_BAR);
	found->size = pci_resource_len(device, IVSHMEM_MEMORY_BAR);
	if (!found->start || found->size < PAGE_SIZE)
		return -ENODEV;
	bytes = ioremap(found->start, PAGE_SIZE);
	if (!bytes)
		return -ENOMEM;
	memcpy_fromio(&first_page, bytes, sizeof(first_page));
	iounmap(bytes);
	found->token = first_page.token;
	return le64_to_cpu(first_page.magic) == GPUKIT_WINDOW_MAGIC ? 0 : -ENODEV;
}

static int probe(struct pci_dev *device, const struct pci_device_id *id)
{
	struct shim_window found;
	int err = pci_enable_device(device);

	if (err)
		return err;
	mutex_lock(&lock);
	err = window.size ? -ENODEV : read_window(device, &found);
	if (!err)
		err = pci_request_regions(device, "nvidia-shim");
	if (!err)
		window = found;
	mutex_unlock(&lock);
	if (err)
		pci_disable_device(device);
	return err;
}

static void remove(struct pci_dev *device)
{
	mutex_lock(&lock);
	window.size = 0;
	if (user)
		shim_link_hang_up(user);
	mutex_unlock(&lock);
	wait_event(returned, !READ_ONCE(user));
	pci_release_regions(device);
	pci_disable_device(device);
}

static const struct pci_device_id ids[] = {
	{ PCI_DEVICE(PCI_VENDOR_ID_REDHAT_QUMRANET, IVSHMEM_DEVICE) }, {}
};

static struct pci_driver driver = {
	.name = "nvidia-shim",
	.id_table = ids,
	.probe = probe,
	.remove = remove,
};

int shim_window_init(void)
{
	return pci_register_driver(&driver);
}

void shim_window_exit(void)
{
	pci_unregister_driver(&driver);
}

void shim_window_take(struct shim_link *link)
{
	mutex_lock(&lock);
	link->window = window;
	if (window.size)
		WRITE_ONCE(user, link);
	mutex_unlock(&lock);
}

void shim_window_return(void)
{
	mutex_lock(&lock);
	WRITE_ONCE(user, NULL);
	mutex_unlock(&lock);
	wake_up_all(&returned);
}

const char *shim_window_lack(const struct shim_link *link)
{
	if (!link->window.size)
		return "this VM has no window for the GPU's pages (QEMU gets one from 'gpukit vmm'; Firecracker cannot have one)";
	if (!(le64_to_cpu(link->welcome.fixed->capabilities) & GPUKIT_CAN_WINDOW))
		return "the broker does not know this VM's window ('gpukit vmm --broker' must name the socket of the same tenant)";
	return NULL;
}
