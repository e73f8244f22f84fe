#include "app/device_plugin/tenants.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "app/device_plugin/resources.h"
#include "app/tenant/control.h"
#include "broker/config/config_edit.h"
#include "guest/container/pod.h"

namespace gpukit::device_plugin {
namespace {

std::map<std::string, PodHolding> HoldingsOf(std::span<const Claim> claims) {
  std::map<std::string, PodHolding> pods;
  for (const Claim& claim : claims) {
    const Allocation& allocation = claim.allocation;
    const std::string name =
        container::PodTenant(allocation.workload.pod_namespace, allocation.workload.pod);
    if (allocation.resource == kMemoryResource) pods[name].memory[claim.device] += allocation.units;
    if (allocation.resource == kShareResource) pods[name].share += allocation.units;
  }
  return pods;
}

// One that lacks a GPU lists fewer, and gets it back from the broker's next reload.
bool Matches(const Tenant& tenant, const PodGrant& grant, uint64_t slice_bytes) {
  return tenant.limits.memory_bytes == grant.slices * slice_bytes &&
         tenant.limits.compute.share == grant.share &&
         (std::ranges::is_permutation(tenant.gpus, grant.gpus) || !tenant.problem.empty());
}

absl::Status Grant(const TenantOptions& options, const std::string& name, const PodGrant& grant,
                   bool exists) {
  std::vector<broker::Setting> settings = {
      {"gpu", grant.gpus},
      {"memory", {absl::StrCat(grant.slices * options.slice_bytes)}},
      {"share"}};
  if (grant.share) settings.back().values = {absl::StrCat(*grant.share)};
  if (!exists) {
    std::error_code ignored;
    const std::filesystem::path folder =
        std::filesystem::absolute(options.control_socket, ignored).parent_path();
    settings.push_back({"socket.path", {folder / (name + ".sock")}});
    settings.push_back({"descriptors", {"8192"}});  // A pod may be a job of many ranks.
    if (options.pinned_bytes)
      settings.push_back({"pinned_memory", {absl::StrCat(*options.pinned_bytes)}});
  }
  return BrokerControl(options.control_socket)
      .Change(name, [&](const auto& path, const auto& text) {
        return (exists ? broker::SetTenant : broker::AddTenant)(path, text, name, settings);
      });
}

}  // namespace

absl::Status MatchTenants(const TenantOptions& options, const Slices& sizes,
                          std::span<const Claim> claims) {
  const BrokerControl control(options.control_socket);
  const absl::StatusOr<broker::Report> report = control.Report();
  if (!report.ok()) return report.status();
  const std::map<std::string, PodGrant> grants = GrantPods(sizes, HoldingsOf(claims));
  std::map<std::string, const Tenant*> present;
  absl::Status status;
  for (const Tenant& tenant : report->tenants) {
    if (!tenant.name.starts_with(container::kPodTenantPrefix) ||
        tenant.problem == broker::kRemovedProblem)
      continue;
    present[tenant.name] = &tenant;
    // A kubelet that has just started lists no pods yet, but their containers are still connected.
    if (grants.contains(tenant.name) || tenant.guests > 0) continue;
    status.Update(control.Change(tenant.name, [&](const auto& path, const auto& text) {
      return broker::RemoveTenant(path, text, tenant.name);
    }));
  }
  for (const auto& [name, grant] : grants) {
    const bool exists = present.contains(name);
    if (!exists || !Matches(*present[name], grant, options.slice_bytes))
      status.Update(Grant(options, name, grant, exists));
  }
  return status;
}

}  // namespace gpukit::device_plugin
