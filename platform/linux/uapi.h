// What gpukit uses of the kernel's interface that the headers of Linux 6.1 lack. The pinned
// compilers have later headers, so only a build with the host's compiler gets these copies.

#ifndef GPUKIT_PLATFORM_LINUX_UAPI_H_
#define GPUKIT_PLATFORM_LINUX_UAPI_H_

#include <linux/fs.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>

#ifndef LANDLOCK_ACCESS_FS_TRUNCATE
#define LANDLOCK_ACCESS_FS_TRUNCATE (1ULL << 14)
#endif

#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP (1UL << 0)
#endif

#ifndef PROCMAP_QUERY
#define PROCMAP_QUERY _IOWR('f', 17, struct procmap_query)
#define PROCMAP_QUERY_VMA_READABLE 0x01
#define PROCMAP_QUERY_VMA_WRITABLE 0x02
#define PROCMAP_QUERY_VMA_EXECUTABLE 0x04
#define PROCMAP_QUERY_VMA_SHARED 0x08
#define PROCMAP_QUERY_COVERING_OR_NEXT_VMA 0x10
struct procmap_query {
  __u64 size, query_flags, query_addr;
  __u64 vma_start, vma_end, vma_flags, vma_page_size, vma_offset, inode;
  __u32 dev_major, dev_minor, vma_name_size, build_id_size;
  __u64 vma_name_addr, build_id_addr;
};
#endif

#endif  // GPUKIT_PLATFORM_LINUX_UAPI_H_
