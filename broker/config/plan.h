// What the broker is to serve: its configuration, checked.

#ifndef GPUKIT_BROKER_CONFIG_PLAN_H_
#define GPUKIT_BROKER_CONFIG_PLAN_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/rm/node.h"
#include "platform/unix_socket/listener.h"
#include "policy/shares.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// All that can change while a tenant's worker runs.
struct TenantSettings {
  TenantLimits limits;
  uint32_t guests = 64;
  Schedule schedule;  // From the limits of all tenants.

  bool operator==(const TenantSettings&) const = default;
};

// Where a connection comes from. No descriptor may ever be sent to a virtual machine.
enum class Origin : uint8_t { kVm, kHost };

// A new connection.
struct Arrival {
  Origin origin = Origin::kVm;
  uint32_t job = 1;           // No other of the broker's has it.
  uint32_t pid = UINT32_MAX;  // Of the process that connected, if known,
  uint32_t uid = UINT32_MAX;  // and its user.
};

struct TenantPlan {
  std::string name = "default";
  std::vector<rm::GpuInfo> gpus;
  TenantSettings settings;
  std::string problem;  // What it lacks of its configuration: a GPU, a user or a group.
};

struct SocketPlan {
  std::string path;
  SocketAccess access;
  std::string origin;  // "FILE:LINE: ", or nothing: what errors about it begin with.
};

struct Plan {
  struct Entry {
    TenantPlan tenant;
    std::optional<SocketPlan> socket;
    std::optional<SocketPlan> vm_socket;  // Where a VM's hybrid vsock arrives.
    std::vector<uint32_t> cids;           // Of VMs on this kernel's own vsock.
    std::string origin;                   // As a socket's.
  };

  std::vector<Entry> tenants;
  std::optional<SocketPlan> status_socket;
  std::optional<SocketPlan> control_socket;
  uint32_t vsock_port = 9999;      // It is opened only if a tenant has a CID.
  std::string vsock_origin;        // As a socket's.
  std::vector<std::string> lacks;  // Each GPU, user and group that is missing, with its origin.
  // By gpu_id, the memory that is guaranteed to nobody. Only of GPUs that have a guarantee.
  std::map<uint32_t, uint64_t> spare_bytes;
};

// Fails for a path that no VM's connection can reach: one that does not end in _PORT.
absl::Status CheckVmSocketPath(const std::string& path);

// Those of `gpus` that `names` name by index, PCI address or UUID, in the order of `gpus`. No name
// is all of them. An unknown one is an InvalidArgument that lists the choices.
absl::StatusOr<std::vector<rm::GpuInfo>> ChooseGpus(std::span<const rm::GpuInfo> gpus,
                                                    std::span<const std::string> names);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_CONFIG_PLAN_H_
