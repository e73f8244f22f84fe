// What a tenant of the broker may have, and what it has.

#ifndef GPUKIT_POLICY_TENANT_H_
#define GPUKIT_POLICY_TENANT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpukit {

struct TenantLimits {
  std::optional<uint64_t> memory_bytes;  // Video memory on each granted GPU; unset is all of it.
  uint64_t pinned_bytes = uint64_t{4} << 30;  // System memory that the driver holds for it.
  uint32_t objects = 65536;
  uint32_t descriptors = 512;
  uint32_t frame_bytes = 1 << 20;
  uint32_t calls_in_flight = 32;
  std::optional<uint64_t>
      fabric_bytes;  // NVLink's addresses on each GPU; unset is twice its memory.

  bool operator==(const TenantLimits&) const = default;
};

struct TenantUsage {
  uint64_t memory_bytes = 0;  // Over all its GPUs.
  uint64_t pinned_bytes = 0;
  uint64_t objects = 0;
  uint64_t descriptors = 0;
  uint64_t calls = 0;  // These three only grow.
  uint64_t refusals = 0;
  uint64_t copied_bytes = 0;

  bool operator==(const TenantUsage&) const = default;
};

struct Tenant {
  std::string name;
  std::vector<std::string> gpus;  // PCI addresses.
  uint32_t guests = 0;            // Connected now.
  TenantLimits limits;
  TenantUsage usage;

  bool operator==(const Tenant&) const = default;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_TENANT_H_
