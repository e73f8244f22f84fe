// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#include "proc.h"

static struct proc_dir_entry *root, *version_file, *gpus_folder;
static umode_t device_file_mode;

/* These change only while their files do not exist; removing a file waits for its readers. */
static char driver_version[sizeof_field(struct gpukit_welcome, driver_version)];
static struct gpukit_gpu gpus[GPUKIT_MAX_GPUS];

/* With ModifyDeviceFiles at 0, the libraries leave the device files alone. */
static int show_params(struct seq_file *out, void *unused)
{
	seq_puts(out, "ModifyDeviceFiles: 0\nDeviceFileUID: 0\nDeviceFileGID: 0\n");
	seq_printf(out, "DeviceFileMode: %u\n", device_file_mode);
	return 0;
}

static int show_version(struct seq_file *out, void *unused)
{
	seq_printf(out,
		   "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  %s  Release Build\n",
		   driver_version);
	return 0;
}

static int show_information(struct seq_file *out, void *unused)
{
	const struct gpukit_gpu *gpu = out->private;

	seq_printf(out, "Model: \t\t %s\n", gpu->name[0] ? gpu->name : "Unknown");
	if (gpu->uuid[0])
		seq_printf(out, "GPU UUID: \t %s\n", gpu->uuid);
	seq_printf(out, "Bus Location: \t %s\n", gpu->pci_address);
	seq_printf(out, "Device Minor: \t %u\n", le32_to_cpu(gpu->minor));
	return 0;
}

int shim_proc_show(const struct shim_welcome *welcome)
{
	u32 i;

	proc_remove(version_file);
	proc_remove(gpus_folder);
	strscpy(driver_version, welcome->fixed->driver_version, sizeof(driver_version));
	version_file = proc_create_single("version", 0444, root, show_version);
	gpus_folder = proc_mkdir("gpus", root);
	if (!version_file || !gpus_folder)
		return -ENOMEM;

	for (i = 0; i < welcome->gpu_count; i++) {
		struct proc_dir_entry *folder;

		gpus[i] = welcome->gpus[i];
		folder = proc_mkdir(gpus[i].pci_address, gpus_folder);
		if (!folder || !proc_create_single_data("information", 0444, folder,
							show_information, &gpus[i]))
			return -ENOMEM;
	}
	return 0;
}

int shim_proc_init(umode_t node_mode)
{
	device_file_mode = node_mode;
	root = proc_mkdir("driver/nvidia", NULL);
	if (root && proc_create_single("params", 0444, root, show_params))
		return 0;
	proc_remove(root);
	return -ENOMEM;
}

void shim_proc_exit(void)
{
	proc_remove(root);
}
