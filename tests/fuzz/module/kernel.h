/* As much of the kernel as the module's decoders need, for one thread with one call in flight. */

#ifndef GPUKIT_TESTS_FUZZ_MODULE_KERNEL_H_
#define GPUKIT_TESTS_FUZZ_MODULE_KERNEL_H_

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int atomic_t, wait_queue_head_t;

#define ERESTARTSYS 512
#define __printf(...)
#define pr_err_ratelimited(...) abort()

#define cpu_to_le16(x) ((u16)(x))
#define cpu_to_le32(x) ((u32)(x))
#define cpu_to_le64(x) ((u64)(x))
#define le16_to_cpu cpu_to_le16
#define le32_to_cpu cpu_to_le32
#define le64_to_cpu cpu_to_le64

#define min(a, b) ((a) < (b) ? (a) : (b))
#define min_t(type, a, b) min((type)(a), (type)(b))
#define U32_MAX UINT32_MAX
#define max(a, b) ((a) > (b) ? (a) : (b))
#define clamp_t(type, x, low, high) min(max((type)(x), (type)(low)), (type)(high))
#define ALIGN(x, to) (((x) + (to) - 1) & ~((__typeof__(x))(to) - 1))
#define is_power_of_2(x) (__builtin_popcount(x) == 1)
#define container_of(member, type, name) ((type*)((char*)(member) - offsetof(type, name)))
#define READ_ONCE(x) (x)
#define WRITE_ONCE(x, value) ((x) = (value))
#define DECLARE_BITMAP(name, bits) bool name[bits]
#define __set_bit(bit, map) ((map)[bit] = true)
#define test_bit(bit, map) ((map)[bit])

#define kvmalloc(size, flags) malloc(size)
#define kzalloc(size, flags) calloc(1, size)
#define krealloc_array(array, count, size, flags) realloc(array, (count) * (size))
#define kvfree free
#define kfree free

struct address_space {};
struct mutex {};
struct rw_semaphore {};
struct work_struct {};
typedef void (*work_func_t)(struct work_struct* work);
#define mutex_lock(mutex) ((void)0)
#define mutex_trylock(mutex) true
#define mutex_unlock(mutex) ((void)0)
#define cancel_work_sync(work) ((void)0)
#define MSG_DONTWAIT 0x40
#define cond_resched() ((void)0)
#define queue_work(queue, work) ((void)0)

struct kref {
  int count;
};
#define kref_init(ref) ((ref)->count = 1)
#define kref_get(ref) (++(ref)->count)
#define kref_put(ref, release) (--(ref)->count == 0 ? release(ref) : (void)0)

/* A list of at most one entry. */
struct list_head {
  struct list_head* next;
};
#define INIT_LIST_HEAD(list) ((list)->next = (list))
#define list_empty(list) ((list)->next == (list))
#define list_add_tail(entry, list) ((entry)->next = (list), (list)->next = (entry))
#define list_first_entry_or_null(list, type, name) \
  (list_empty(list) ? NULL : container_of((list)->next, type, name))
static inline void list_del_init(struct list_head* entry) {
  INIT_LIST_HEAD(entry->next);
  INIT_LIST_HEAD(entry);
}

struct xarray {
  void* only;
};
#define xa_alloc_cyclic(array, id, entry, ...) ((array)->only = (entry), *(id) = 1, 0)
#define xa_load(array, id) ((id) == 1 ? (array)->only : NULL)
#define xa_erase(array, id) ((array)->only = NULL)
#define xa_for_each(array, id, entry) for ((id) = 1; ((entry) = xa_load(array, id));)

struct completion {
  bool done;
};
#define init_completion(completion) ((completion)->done = false)
#define complete_all(completion) ((completion)->done = true)
#define completion_done(completion) ((completion)->done)
#define wait_for_completion_timeout(completion, time) (!wait_for_completion_killable(completion))

enum { PF_EXITING = 1, PF_KTHREAD = 2 };
static const struct task_struct {
  int flags;
} current[1];

#define u64_to_user_ptr(address) (address)

/* The harness defines these. */
int wait_for_completion_killable(struct completion* completion);
bool fatal_signal_pending(const struct task_struct* task);
bool copy_from_user(void* to, u64 address, size_t size);
bool copy_to_user(u64 address, const void* from, size_t size);

#endif  // GPUKIT_TESTS_FUZZ_MODULE_KERNEL_H_
