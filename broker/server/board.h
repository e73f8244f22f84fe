#ifndef GPUKIT_BROKER_SERVER_BOARD_H_
#define GPUKIT_BROKER_SERVER_BOARD_H_

#include <atomic>
#include <cstdint>

#include "policy/tenant.h"

namespace gpukit::broker {

// Where a worker posts its numbers. It lies in memory shared with the supervisor, which can thus
// read them while the worker is stalled and after it has crashed.
struct Board {
  static_assert(std::atomic<uint64_t>::is_always_lock_free);

  void Post(const TenantUsage& usage) {
    memory_bytes.store(usage.memory_bytes, std::memory_order_release);
    pinned_bytes.store(usage.pinned_bytes, std::memory_order_release);
    objects.store(usage.objects, std::memory_order_release);
    descriptors.store(usage.descriptors, std::memory_order_release);
    calls.store(usage.calls, std::memory_order_release);
    refusals.store(usage.refusals, std::memory_order_release);
    copied_bytes.store(usage.copied_bytes, std::memory_order_release);
  }

  TenantUsage Usage() const {
    return {memory_bytes, pinned_bytes, objects, descriptors, calls, refusals, copied_bytes};
  }

  std::atomic<uint32_t> guests;
  std::atomic<uint64_t> memory_bytes;
  std::atomic<uint64_t> pinned_bytes;
  std::atomic<uint64_t> objects;
  std::atomic<uint64_t> descriptors;
  std::atomic<uint64_t> calls;
  std::atomic<uint64_t> refusals;
  std::atomic<uint64_t> copied_bytes;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SERVER_BOARD_H_
