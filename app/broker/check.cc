#include "app/broker/check.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "platform/console.h"
#include "platform/size.h"
#include "platform/text.h"
#include "policy/shares.h"

namespace gpukit {
namespace {

// Less than any CUDA context takes.
constexpr uint64_t kLeastUsefulMemory = 64 << 20;
constexpr uint64_t kLeastUsefulPinned = 16 << 20;

// "alice: /run/gpukit/alice.sock, 8GiB of 0000:01:00.0", for each tenant.
std::string Describe(const broker::Plan& plan) {
  std::string text;
  for (const auto& [tenant, socket, vm_socket, cids, origin] : plan.tenants) {
    std::vector<std::string> listeners;
    if (socket) listeners.push_back(Printable(socket->path));
    if (vm_socket) listeners.push_back("a VM at " + Printable(vm_socket->path));
    if (!cids.empty()) {
      listeners.push_back(
          absl::StrCat("CID ", absl::StrJoin(cids, " "), " on port ", plan.vsock_port));
    }
    const std::optional<uint64_t>& memory = tenant.settings.limits.memory_bytes;
    const std::string gpus =
        absl::StrJoin(tenant.gpus, " ",
                      [](std::string* out, const rm::GpuInfo& gpu) { *out += gpu.pci_address; });
    absl::StrAppend(&text, tenant.name, ": ", absl::StrJoin(listeners, ", "), ", ",
                    memory ? FormatSize(*memory) : "all", " of ", gpus.empty() ? "no GPU" : gpus);
    const ComputeLimits& compute = tenant.settings.limits.compute;
    if (tenant.settings.schedule.turn) {
      absl::StrAppend(&text, ", share ", compute.share.value_or(kDefaultShare));
    }
    if (compute.percent) absl::StrAppend(&text, ", at most ", *compute.percent, "% of the time");
    text += tenant.settings.schedule.paused ? ", paused\n" : "\n";
  }
  return text;
}

// `power` is what one who connects can do.
void WarnOfSocket(const std::optional<broker::SocketPlan>& socket, std::string_view power) {
  if (!socket) return;
  // No error, since a service manager may make the folder only at the start.
  const std::string folder = socket->path.substr(0, socket->path.rfind('/') + 1);
  if (!folder.empty() && access(folder.c_str(), F_OK) != 0) {
    Log(absl::StrCat(socket->origin, "the folder ", folder, " must exist when the broker starts"));
  }
  if ((socket->access.mode & 02) != 0) {
    Log(absl::StrCat(socket->origin, socket->path, " is open to all: any user can ", power));
  }
}

void WarnOfLimits(const broker::Plan::Entry& entry, const broker::Capacity& capacity) {
  const TenantLimits& limits = entry.tenant.settings.limits;
  const auto warn_if_small = [&](std::string_view field, uint64_t bytes, uint64_t least) {
    if (bytes >= least) return;
    Log(absl::StrCat(entry.origin, field, ": ", FormatSize(bytes),
                     " is too small for CUDA to start; a bare number is bytes"));
  };
  warn_if_small("pinned_memory", limits.pinned_bytes, kLeastUsefulPinned);
  if (!limits.memory_bytes) return;
  warn_if_small("memory", *limits.memory_bytes, kLeastUsefulMemory);
  for (const rm::GpuInfo& gpu : entry.tenant.gpus) {
    if (const auto size = capacity(gpu); size && *limits.memory_bytes > *size) {
      Log(absl::StrCat(entry.origin, "memory: ", FormatSize(*limits.memory_bytes), " exceeds the ",
                       FormatSize(*size >> 20 << 20), " of ", gpu.pci_address));
    }
  }
}

void WarnOfOvercommit(const broker::Plan& plan, const broker::Capacity& capacity) {
  std::map<std::string, uint64_t> left;  // By PCI address.
  std::set<std::string> warned;
  for (const broker::Plan::Entry& entry : plan.tenants) {
    const std::optional<uint64_t>& memory = entry.tenant.settings.limits.memory_bytes;
    for (const rm::GpuInfo& gpu : entry.tenant.gpus) {
      const std::optional<uint64_t> size = memory ? capacity(gpu) : std::nullopt;
      if (!size || *memory > *size) continue;
      uint64_t& room = left.try_emplace(gpu.pci_address, *size).first->second;
      if (*memory > room && warned.insert(gpu.pci_address).second) {
        Log(absl::StrCat(entry.origin, "together, the quotas exceed the ",
                         FormatSize(*size >> 20 << 20), " of ", gpu.pci_address,
                         "; only guaranteed_memory is kept free for a tenant"));
      }
      room -= std::min(room, *memory);
    }
  }
}

}  // namespace

absl::Status ReportCheck(const broker::Plan& plan, const broker::Capacity& capacity) {
  if (!plan.lacks.empty()) return absl::InvalidArgumentError(plan.lacks.front());
  WarnOfSocket(plan.status_socket, "see every tenant's jobs");
  WarnOfSocket(plan.control_socket, "change and evict tenants");
  for (const broker::Plan::Entry& entry : plan.tenants) {
    WarnOfSocket(entry.socket, "be this tenant");
    WarnOfSocket(entry.vm_socket, "be this tenant");
    WarnOfLimits(entry, capacity);
  }
  WarnOfOvercommit(plan, capacity);
  const auto scheduled = std::ranges::find_if(plan.tenants, [](const broker::Plan::Entry& entry) {
    const broker::TenantSettings& settings = entry.tenant.settings;
    return settings.limits.compute != ComputeLimits() || settings.schedule.paused;
  });
  if (scheduled != plan.tenants.end()) {
    Log(scheduled->origin +
        "share, compute_limit and paused are unverified on real GPUs; "
        "tools/hardware-check measures them on yours");
  }
  return WriteOutput(Describe(plan));
}

}  // namespace gpukit
