// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/version.h>

#include "nodes.h"
#include "proc.h"

#define NVIDIA_MAJOR 195
#define CONTROL_MINOR 255
#define CONTROL_NUMBER MKDEV(NVIDIA_MAJOR, CONTROL_MINOR)

static int uvm_major; /* The driver's is dynamic too. Programs look it up in /proc/devices. */
static umode_t node_mode;
static struct class *class;
static DECLARE_BITMAP(shown, SHIM_GPU_MINORS);

enum gpukit_node shim_node_of(dev_t number)
{
	if (MAJOR(number) != NVIDIA_MAJOR)
		return GPUKIT_NODE_UVM;
	return number == CONTROL_NUMBER ? GPUKIT_NODE_CONTROL : GPUKIT_NODE_GPU;
}

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)
static char *devnode(struct device *device, umode_t *mode)
#else
static char *devnode(const struct device *device, umode_t *mode)
#endif
{
	if (mode)
		*mode = node_mode;
	return NULL;
}

static struct class *create_class(void)
{
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
	return class_create(THIS_MODULE, "nvidia-shim");
#else
	return class_create("nvidia-shim");
#endif
}

/* The files of GPUs that stay are left alone, with any owner and mode that they were given. */
static int show_minors(const unsigned long *granted)
{
	unsigned int minor;

	for (minor = 0; minor < SHIM_GPU_MINORS; minor++) {
		dev_t number = MKDEV(NVIDIA_MAJOR, minor);
		struct device *device;

		if (test_bit(minor, granted) == test_bit(minor, shown))
			continue;
		if (test_bit(minor, shown)) {
			device_destroy(class, number);
		} else {
			device = device_create(class, NULL, number, NULL, "nvidia%u", minor);
			if (IS_ERR(device))
				return PTR_ERR(device);
		}
		__change_bit(minor, shown);
	}
	return 0;
}

int shim_nodes_show(const struct shim_welcome *welcome)
{
	DECLARE_BITMAP(granted, SHIM_GPU_MINORS) = {};
	u32 i;

	for (i = 0; i < welcome->gpu_count; i++)
		__set_bit(le32_to_cpu(welcome->gpus[i].minor), granted);
	return shim_proc_show(welcome) ?: show_minors(granted);
}

int shim_nodes_init(const struct file_operations *fops, umode_t mode)
{
	int err;

	node_mode = mode;
	err = __register_chrdev(NVIDIA_MAJOR, 0, SHIM_GPU_MINORS, "nvidia", fops);
	if (err)
		goto fail;
	err = __register_chrdev(NVIDIA_MAJOR, CONTROL_MINOR, 1, "nvidiactl", fops);
	if (err)
		goto drop_gpus;
	err = __register_chrdev(0, 0, 1, "nvidia-uvm", fops);
	if (err < 0)
		goto drop_control;
	uvm_major = err;
	err = shim_proc_init(mode);
	if (err)
		goto drop_uvm;
	class = create_class();
	err = PTR_ERR_OR_ZERO(class);
	if (err)
		goto drop_proc;
	class->devnode = devnode;
	err = PTR_ERR_OR_ZERO(device_create(class, NULL, CONTROL_NUMBER, NULL, "nvidiactl"));
	if (err)
		goto drop_class;
	err = PTR_ERR_OR_ZERO(device_create(class, NULL, MKDEV(uvm_major, 0), NULL, "nvidia-uvm"));
	if (!err)
		return 0;

	device_destroy(class, CONTROL_NUMBER);
drop_class:
	class_destroy(class);
drop_proc:
	shim_proc_exit();
drop_uvm:
	__unregister_chrdev(uvm_major, 0, 1, "nvidia-uvm");
drop_control:
	__unregister_chrdev(NVIDIA_MAJOR, CONTROL_MINOR, 1, "nvidiactl");
drop_gpus:
	__unregister_chrdev(NVIDIA_MAJOR, 0, SHIM_GPU_MINORS, "nvidia");
fail:
	pr_err("cannot make the device files (error %d)%s\n", err,
	       err == -EBUSY ? "; unload NVIDIA's own driver" : "");
	return err;
}

void shim_nodes_exit(void)
{
	DECLARE_BITMAP(none, SHIM_GPU_MINORS) = {};

	show_minors(none);
	device_destroy(class, MKDEV(uvm_major, 0));
	device_destroy(class, CONTROL_NUMBER);
	class_destroy(class);
	shim_proc_exit();
	__unregister_chrdev(uvm_major, 0, 1, "nvidia-uvm");
	__unregister_chrdev(NVIDIA_MAJOR, CONTROL_MINOR, 1, "nvidiactl");
	__unregister_chrdev(NVIDIA_MAJOR, 0, SHIM_GPU_MINORS, "nvidia");
}
