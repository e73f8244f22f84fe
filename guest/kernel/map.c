// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/version.h>

#include "call.h"
#include "file.h"
#include "map.h"
#include "window.h"

static_assert(PAGE_SIZE == GPUKIT_PAGE_SIZE);

/* One MAP. The areas that fork, mremap and a partial munmap make of it share it. */
struct shim_mapping {
	struct kref ref;
	struct shim_link *link; /* Held by the areas' backing. */
	struct gpukit_unmap unmap;
	unsigned long first_pfn;
	pgoff_t first_page; /* The same page, in the file. */
};

static void release_mapping(struct kref *ref)
{
	struct shim_mapping *mapping = container_of(ref, struct shim_mapping, ref);

	/* Whoever goes on may map the same addresses of UVM again, or count on the quota. */
	if (mapping->unmap.id)
		shim_tell_and_wait(mapping->link, GPUKIT_UNMAP, &mapping->unmap,
				   sizeof(mapping->unmap));
	kfree(mapping);
}

static void open_area(struct vm_area_struct *vma)
{
	struct shim_mapping *mapping = vma->vm_private_data;

	kref_get(&mapping->ref);
}

static void close_area(struct vm_area_struct *vma)
{
	struct shim_mapping *mapping = vma->vm_private_data;

	kref_put(&mapping->ref, release_mapping);
}

/*
 * Not by remap_pfn_range or vmf_insert_pfn: for a BAR, x86 may silently turn their write-back into
 * uncached, and its bookkeeping of memory types does not survive a partial munmap.
 */
static int enter_page(pte_t *entry, unsigned long address, void *area)
{
	struct vm_area_struct *vma = area;
	const struct shim_mapping *mapping = vma->vm_private_data;
	pgoff_t page = vma->vm_pgoff + ((address - vma->vm_start) >> PAGE_SHIFT);
	unsigned long pfn = mapping->first_pfn + (page - mapping->first_page);

	if (pte_none(ptep_get(entry)))
		set_pte_at(vma->vm_mm, address, entry,
			   pte_mkspecial(pfn_pte(pfn, vma->vm_page_prot)));
	return 0;
}

/*
 * Pages are entered here, a page table at a time, and not by mmap, during which the end of the link
 * would not find the area yet.
 */
static vm_fault_t fault(struct vm_fault *vmf)
{
	struct vm_area_struct *vma = vmf->vma;
	const struct shim_mapping *mapping = vma->vm_private_data;
	unsigned long start = max(vmf->address & PMD_MASK, vma->vm_start);
	unsigned long end = pmd_addr_end(start, vma->vm_end);
	struct shim_link *link = mapping->link;
	vm_fault_t result = VM_FAULT_NOPAGE;

	down_read(&link->faults);
	if (READ_ONCE(link->ended))
		result = VM_FAULT_SIGBUS;
	else if (apply_to_page_range(vma->vm_mm, start, end - start, enter_page, vma))
		result = VM_FAULT_OOM;
	up_read(&link->faults);
	return result;
}

static const struct vm_operations_struct area_operations = {
	.open = open_area,
	.close = close_area,
	.fault = fault,
};

void shim_mappings_end(struct shim_link *link)
{
	down_write(&link->faults);
	unmap_mapping_range(&link->areas, 0, 0, true);
	up_write(&link->faults);
}

static int release_backing(struct inode *inode, struct file *backing)
{
	backing->f_mapping = inode->i_mapping;
	shim_link_put(backing->private_data);
	return 0;
}

static const struct file_operations backing_operations = {
	.owner = THIS_MODULE,
	.release = release_backing,
};

/*
 * The file that an area holds in place of the device file. A CUDA context maps over 1,500 files,
 * which would otherwise all stay open on the host.
 */
static struct file *new_backing(struct shim_link *link)
{
	struct file *backing = anon_inode_getfile("nvidia", &backing_operations, link, O_RDWR);

	if (IS_ERR(backing))
		return backing;
	shim_link_get(link);
	/* These are the same for every such file. */
	WRITE_ONCE(link->areas.host, file_inode(backing));
	WRITE_ONCE(link->areas.a_ops, backing->f_mapping->a_ops);
	backing->f_mapping = &link->areas;
	return backing;
}

static void undo_map(struct shim_link *link, struct shim_call *call)
{
	const struct gpukit_unmap unmap = { .id = call->mapping.id };

	if (!call->result && unmap.id)
		shim_tell(link, GPUKIT_UNMAP, &unmap, sizeof(unmap));
}

static bool fits(const struct shim_window *window, const struct gpukit_mapping *placed, u64 length)
{
	u64 offset = le64_to_cpu(placed->offset);

	return offset && PAGE_ALIGNED(offset) && offset <= window->size &&
	       length <= window->size - offset && le32_to_cpu(placed->caching) <= GPUKIT_UNCACHED;
}

static int map_on_host(const struct shim_file *file, const struct vm_area_struct *vma,
		       struct gpukit_mapping *placed)
{
	const u64 length = vma->vm_end - vma->vm_start;
	const struct gpukit_map map = { .file = cpu_to_le32(file->number),
					.pid = cpu_to_le32(task_tgid_nr(current)),
					.offset = cpu_to_le64((u64)vma->vm_pgoff << PAGE_SHIFT),
					.length = cpu_to_le64(length) };
	struct shim_call *call = shim_call_new(GPUKIT_MAP, &map, sizeof(map));
	int err;

	if (!call)
		return -ENOMEM;
	call->undo = undo_map;
	err = shim_call_run(file->link, call);
	if (!err)
		*placed = call->mapping;
	if (!err && !fits(&file->link->window, placed, length)) {
		pr_err_ratelimited("the broker's mapping is malformed, or outside the window\n");
		undo_map(file->link, call);
		err = -EIO;
	}
	shim_call_put(call);
	return err;
}

static pgprot_t with_caching(pgprot_t protection, enum gpukit_caching caching)
{
	switch (caching) {
	case GPUKIT_WRITE_BACK:
		return protection;
	case GPUKIT_WRITE_COMBINING:
		return pgprot_writecombine(protection);
	default:
		return pgprot_noncached(protection);
	}
}

static void add_flags(struct vm_area_struct *vma, vm_flags_t flags)
{
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
	vma->vm_flags |= flags;
#else
	vm_flags_set(vma, flags);
#endif
}

/* UVM's own rule, which the broker cannot check: the GPU's address is the process's. */
static bool suits_uvm(const struct vm_area_struct *vma)
{
	const vm_flags_t needed = VM_SHARED | VM_READ | VM_WRITE;

	return (vma->vm_flags & needed) == needed && vma->vm_pgoff == vma->vm_start >> PAGE_SHIFT;
}

int shim_mmap(struct file *filp, struct vm_area_struct *vma)
{
	const struct shim_file *file = filp->private_data;
	const char *lack = shim_window_lack(file->link);
	const bool uvm = file->node == GPUKIT_NODE_UVM;
	struct shim_mapping *mapping;
	struct gpukit_mapping placed;
	struct file *backing;
	int err;

	if (lack) {
		pr_warn_ratelimited("%s[%d]: mmap of %pD refused: %s\n", current->comm,
				    task_tgid_nr(current), filp, lack);
		return -ENODEV;
	}
	if (!(vma->vm_flags & VM_MAYSHARE) || (uvm && !suits_uvm(vma)))
		return -EINVAL;
	backing = new_backing(file->link);
	if (IS_ERR(backing))
		return PTR_ERR(backing);
	mapping = kzalloc(sizeof(*mapping), GFP_KERNEL_ACCOUNT);
	err = mapping ? map_on_host(file, vma, &placed) : -ENOMEM;
	if (err) {
		kfree(mapping);
		fput(backing);
		return err;
	}
	kref_init(&mapping->ref);
	mapping->link = file->link;
	mapping->unmap.id = placed.id;
	mapping->first_pfn = (file->link->window.start + le64_to_cpu(placed.offset)) >> PAGE_SHIFT;
	mapping->first_page = vma->vm_pgoff;

	/* A child would keep its parent from using those addresses of UVM again. */
	add_flags(vma, VM_IO | VM_PFNMAP | VM_DONTEXPAND | VM_DONTDUMP | (uvm ? VM_DONTCOPY : 0));
	vma->vm_page_prot = with_caching(vma->vm_page_prot, le32_to_cpu(placed.caching));
	vma->vm_private_data = mapping;
	vma->vm_ops = &area_operations;
	vma_set_file(vma, backing);
	fput(backing);
	return 0;
}
