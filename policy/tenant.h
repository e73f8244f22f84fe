// What a tenant of the broker may have, and what it has.

#ifndef GPUKIT_POLICY_TENANT_H_
#define GPUKIT_POLICY_TENANT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gpukit {

// Of a tenant, or of one of its jobs.
struct ComputeLimits {
  std::optional<uint32_t> share;    // A weight, against those that are busy at the same time.
  std::optional<uint32_t> percent;  // A ceiling, of each GPU's time.

  bool operator==(const ComputeLimits&) const = default;
};

struct TenantLimits {
  std::optional<uint64_t> memory_bytes;  // Video memory on each granted GPU; unset is all of it.
  uint64_t pinned_bytes = uint64_t{4} << 30;  // System memory that the driver holds for it.
  uint32_t objects = 65536;
  uint32_t descriptors = 512;
  uint32_t frame_bytes = 1 << 20;
  uint32_t calls_in_flight = 32;
  // NVLink's addresses on each GPU; unset is twice its memory.
  std::optional<uint64_t> fabric_bytes;
  // Video memory on each granted GPU that no other tenant can take.
  std::optional<uint64_t> guaranteed_bytes;
  ComputeLimits compute;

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

// Video memory that one process of a job has allocated on one GPU.
struct TenantProcess {
  uint32_t guest_pid = 0;       // The pid inside the guest.
  std::optional<uint32_t> pid;  // The pid on the host. A VM's process has none.
  std::string name;             // Empty if unknown.
  std::string gpu;              // A PCI address.
  uint64_t memory_bytes = 0;

  bool operator==(const TenantProcess&) const = default;
};

// One guest: a sandbox or a VM.
struct TenantJob {
  uint32_t id = 0;
  std::string name;             // The program, as the guest reports it. Empty if unknown.
  std::optional<uint32_t> pid;  // Of the process that connected,
  std::optional<uint32_t> uid;  // and its user.
  std::string user;
  bool connected = true;  // Otherwise it is listed because its memory is not free yet.
  std::vector<TenantProcess> processes;

  bool operator==(const TenantJob&) const = default;
};

// What is optional here, apart from the limits, is unknown of a broker that is too old to say.
struct Tenant {
  std::string name;
  std::vector<std::string> gpus;  // PCI addresses.
  uint32_t guests = 0;            // Connected now.
  TenantLimits limits;
  TenantUsage usage;
  std::optional<uint64_t> quota_refusals;  // Those of its refusals that a limit caused.
  std::optional<uint64_t> restarts;        // Of its worker, after a crash.
  std::optional<uint64_t> degraded;        // 1 if it lacks something that it is configured to have.
  std::optional<uint64_t> paused;          // 1 once its worker has stopped its channels.
  std::string problem;                     // What a degraded tenant lacks.
  std::map<std::string, uint64_t> memory_by_gpu;  // By PCI address.
  std::vector<TenantJob> jobs;

  bool operator==(const Tenant&) const = default;
};

struct BrokerState {
  uint64_t failed_reloads = 0;
  bool last_reload_failed = false;

  bool operator==(const BrokerState&) const = default;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_TENANT_H_
