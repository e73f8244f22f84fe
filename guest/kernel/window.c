// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/io.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/virtio_config.h>
#include <linux/virtio_ids.h>
#include <linux/virtio_pmem.h>
#include <linux/wait.h>

#include "window.h"

#define IVSHMEM_DEVICE 0x1110
#define IVSHMEM_MEMORY_BAR 2

static DECLARE_WAIT_QUEUE_HEAD(returned);

static DEFINE_MUTEX(lock); /* Of all below. */
static struct shim_window window;
static struct shim_link *user;
static struct resource *pmem;

/* Leaves other devices to whoever they are meant for. */
static int read_window(u64 start, u64 size, struct shim_window *found)
{
	const struct gpukit_window *first_page;
	bool ours;

	if (!start || size < PAGE_SIZE)
		return -ENODEV;
	first_page = memremap(start, PAGE_SIZE, MEMREMAP_WB);
	if (!first_page)
		return -ENOMEM;
	*found = (struct shim_window){ start, size, first_page->token };
	ours = le64_to_cpu(first_page->magic) == GPUKIT_WINDOW_MAGIC;
	memunmap((void *)first_page);
	return ours ? 0 : -ENODEV;
}

static int release_drivers(struct device *device, void *unused)
{
	device_for_each_child(device, NULL, release_drivers);
	device_release_driver(device);
	return 0;
}

/*
 * A pmem device is never probed or unbound: Firecracker cannot reset one, and a probe that fails
 * would spoil somebody else's. Where the stock driver has bound, the drivers below it are released,
 * which frees /dev/pmemN and its struct pages. Holding the memory keeps them from coming back.
 */
static int try_pmem(struct device *device, void *unused)
{
	struct virtio_device *virtio = dev_to_virtio(device);
	struct virtio_pmem_config config;
	struct shim_window found;

	if (virtio->id.device != VIRTIO_ID_PMEM)
		return 0;
	/* A word at a time, which suits each transport. */
	for (size_t at = 0; at < sizeof(config); at += sizeof(u32))
		virtio->config->get(virtio, at, (void *)&config + at, sizeof(u32));
	if (read_window(le64_to_cpu(config.start), le64_to_cpu(config.size), &found))
		return 0;
	device_for_each_child(device, NULL, release_drivers);
	pmem = request_mem_region(found.start, found.size, "nvidia-shim");
	if (pmem)
		window = found;
	else
		pr_err("the window's pmem device is in use\n");
	return 1;
}

static const struct virtio_device_id no_ids[] = { {} };

/* Registered only since that is the way to the virtio bus. */
static struct virtio_driver virtio_driver = { .driver.name = "nvidia-shim", .id_table = no_ids };

static int probe(struct pci_dev *device, const struct pci_device_id *id)
{
	struct shim_window found;
	int err = pci_enable_device(device);

	if (err)
		return err;
	mutex_lock(&lock);
	err = window.size ? -ENODEV
			  : read_window(pci_resource_start(device, IVSHMEM_MEMORY_BAR),
					pci_resource_len(device, IVSHMEM_MEMORY_BAR), &found);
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
	int err = register_virtio_driver(&virtio_driver);

	if (err)
		return err;
	err = pci_register_driver(&driver);
	if (err)
		unregister_virtio_driver(&virtio_driver);
	return err;
}

void shim_window_exit(void)
{
	pci_unregister_driver(&driver);
	unregister_virtio_driver(&virtio_driver);
	if (pmem)
		release_mem_region(window.start, window.size);
}

void shim_window_take(struct shim_link *link)
{
	/* The stock pmem driver binds in the background. Not under the lock, which a probe takes.
	 */
	if (!READ_ONCE(window.size))
		wait_for_device_probe();
	mutex_lock(&lock);
	/* Not sooner, since the driver of the device's transport may be loaded after this module.
	 */
	if (!window.size)
		bus_for_each_dev(virtio_driver.driver.bus, NULL, NULL, try_pmem);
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
		return "this VM has no window for the GPU's pages (start it with 'gpukit vmm')";
	if (!(le64_to_cpu(link->welcome.fixed->capabilities) & GPUKIT_CAN_WINDOW))
		return "the broker does not know this VM's window ('gpukit vmm --broker' must name the socket of the same tenant)";
	return NULL;
}
