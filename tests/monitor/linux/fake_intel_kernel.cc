// Preloaded in place of the kernel: the query ioctls and the perf counters of i915 and xe.
//
// A render node is an ordinary file that holds "TOTAL USED" for its dedicated memory. An engine is
// 10 % busy for each unit of its class, counted from 1, plus 5 % for each unit of its instance.
// With FAKE_PERF=denied no counter opens, and with FAKE_PERF=idle none counts work.

#include <drm/i915_drm.h>
#include <linux/perf_event.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

using Words = std::array<uint64_t, 32>;

int Fail(int error) {
  errno = error;
  return -1;
}

// x86-64's own way into the kernel, since the C library's is replaced below.
long RealSyscall(long number, const std::array<long, 6>& a) {
  register long r10 asm("r10") = a[3];
  register long r8 asm("r8") = a[4];
  register long r9 asm("r9") = a[5];
  long result = 0;
  asm volatile("syscall"
               : "=a"(result)
               : "a"(number), "D"(a[0]), "S"(a[1]), "d"(a[2]), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return result < 0 && result > -4096 ? Fail(static_cast<int>(-result)) : result;
}

struct Memory {
  unsigned long long total = 0;
  unsigned long long used = 0;
};

Memory MemoryOf(int fd) {
  std::array<char, 64> text{};
  Memory memory;
  if (pread(fd, text.data(), text.size() - 1, 0) > 0) {
    std::sscanf(text.data(), "%llu %llu", &memory.total, &memory.used);
  }
  return memory;
}

int QueryI915(int fd, const drm_i915_query& query) {
  if (query.flags != 0 || query.num_items != 1) return Fail(EINVAL);
  auto& item = *reinterpret_cast<drm_i915_query_item*>(query.items_ptr);
  const Memory memory = MemoryOf(fd);
  const int count = memory.total > 0 ? 2 : 1;
  const int size =
      sizeof(drm_i915_query_memory_regions) + count * sizeof(drm_i915_memory_region_info);
  auto* answer = reinterpret_cast<drm_i915_query_memory_regions*>(item.data_ptr);
  if (item.query_id != DRM_I915_QUERY_MEMORY_REGIONS || item.flags != 0 ||
      (item.length != 0 && (item.length < size || answer->rsvd[0] != 0))) {
    item.length = -EINVAL;
    return 0;
  }
  if (item.length != 0) {
    answer->num_regions = count;
    answer->regions[0] = {.region = {I915_MEMORY_CLASS_SYSTEM, 0}, .probed_size = 64ULL << 30};
    if (count == 2) {
      answer->regions[1] = {.region = {I915_MEMORY_CLASS_DEVICE, 0},
                            .probed_size = memory.total,
                            .unallocated_size = memory.total - memory.used};
    }
  }
  item.length = size;
  return 0;
}

// The toolchain's headers are older than xe, so its records are laid out as 64-bit words.
int QueryXe(int fd, uint64_t* request) {
  const auto query = static_cast<uint32_t>(request[1]);
  const Memory memory = MemoryOf(fd);
  Words answer{};
  uint64_t size = 0;
  if (query == 0) {  // Engines: rcs0 on GT 0; vcs0 and vcs2 on GT 1.
    answer = {3, 0, 0, 0, 0, 2 | 1ULL << 32, 0, 0, 0, 2 | 2 << 16 | 1ULL << 32};
    size = 8 + 3 * 32;
  } else if (query == 1) {  // Memory regions: the system's, then the card's.
    answer = {memory.total > 0 ? 2U : 1U, 0, 64ULL << 30, 1 << 30};
    answer[12] = 1;
    answer[13] = memory.total;
    answer[14] = memory.used;
    size = 8 + answer[0] * 88;
  }
  const uint64_t given = request[1] >> 32;
  if (size == 0 || request[0] != 0 || (given != 0 && given != size)) return Fail(EINVAL);
  if (given != 0) std::memcpy(reinterpret_cast<void*>(request[2]), answer.data(), size);
  request[1] = query | size << 32;
  return 0;
}

// Type 4 stands for i915's PMU and 5 for xe's. Both count on CPU 1 only.
long OpenCounter(const perf_event_attr& attr, int pid, int cpu) {
  const char* mode_text = std::getenv("FAKE_PERF");
  const std::string_view mode = mode_text != nullptr ? mode_text : "";
  if (mode == "denied") return Fail(EACCES);
  if (pid != -1 || cpu != 1 || attr.sample_period != 0 ||
      attr.read_format != PERF_FORMAT_TOTAL_TIME_ENABLED) {
    return Fail(EINVAL);
  }
  const bool xe = attr.type == 5;
  const uint64_t engine_class = attr.config >> (xe ? 20 : I915_PMU_CLASS_SHIFT) & 0xff;
  const uint64_t instance = attr.config >> (xe ? 12 : I915_PMU_SAMPLE_BITS) & 0xff;
  const uint64_t event = attr.config & 0xf;
  const bool right_gt = attr.config >> 60 == (engine_class == 2 ? 1 : 0);
  if (xe ? (event != 2 && event != 3) || !right_gt : attr.type != 4 || event != I915_SAMPLE_BUSY) {
    return Fail(ENOENT);
  }
  const uint64_t busy = mode == "idle" ? 0 : 10 * (engine_class + 1) + 5 * instance;

  std::array<int, 2> ends{};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data());
  for (uint64_t i = 1; i <= 100; ++i) {
    const std::array<uint64_t, 2> reading = {i * (event == 3 ? 100 : busy), i * (xe ? 777 : 100)};
    send(ends[1], reading.data(), sizeof(reading), 0);
  }
  close(ends[1]);
  return ends[0];
}

}  // namespace

extern "C" int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list list;
  va_start(list, request);
  void* argument = va_arg(list, void*);
  va_end(list);
  if (request == DRM_IOCTL_I915_QUERY)
    return QueryI915(fd, *static_cast<drm_i915_query*>(argument));
  if (request == DRM_IOWR(DRM_COMMAND_BASE, uint64_t[5])) {
    return QueryXe(fd, static_cast<uint64_t*>(argument));
  }
  return static_cast<int>(
      RealSyscall(SYS_ioctl, {fd, static_cast<long>(request), reinterpret_cast<long>(argument)}));
}

extern "C" long syscall(long number, ...) noexcept {
  va_list list;
  va_start(list, number);
  std::array<long, 6> a{};
  for (long& argument : a) argument = va_arg(list, long);
  va_end(list);
  if (number != SYS_perf_event_open) return RealSyscall(number, a);
  return OpenCounter(*reinterpret_cast<perf_event_attr*>(a[0]), static_cast<int>(a[1]),
                     static_cast<int>(a[2]));
}
