// What the broker is to serve: its configuration, checked.

#ifndef GPUKIT_BROKER_SERVER_PLAN_H_
#define GPUKIT_BROKER_SERVER_PLAN_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/rm/node.h"
#include "platform/unix_socket/listener.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// All that can change while a tenant's worker runs.
struct Allowance {
  TenantLimits limits;
  uint32_t guests = 64;

  bool operator==(const Allowance&) const = default;
};

// Where a connection comes from. No descriptor may ever be sent to a virtual machine.
enum class Origin : uint8_t { kVm, kHost };

struct TenantPlan {
  std::string name = "default";
  std::vector<rm::GpuInfo> gpus;
  Allowance allowance;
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
  };

  std::vector<Entry> tenants;
  std::optional<SocketPlan> status_socket;
  uint32_t vsock_port = 9999;  // It is opened only if a tenant has a CID.
  std::string vsock_origin;    // As a socket's.
};

// Fails for a path that no VM's connection can reach: one that does not end in _PORT.
absl::Status CheckVmSocketPath(const std::string& path);

// Those of `gpus` that `names` name by index, PCI address or UUID, in the order of `gpus`. No name
// is all of them. An unknown one is an InvalidArgument that lists the choices.
absl::StatusOr<std::vector<rm::GpuInfo>> ChooseGpus(std::span<const rm::GpuInfo> gpus,
                                                    std::span<const std::string> names);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SERVER_PLAN_H_
