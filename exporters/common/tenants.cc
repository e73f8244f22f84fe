#include "exporters/common/tenants.h"

#include <algorithm>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exporters/common/format.h"

namespace gpukit {
namespace {

// `kPath` is the members that lead from a Tenant to the figure.
template <auto... kPath>
constexpr TenantFigure Figure(std::string_view name, std::string_view pcp_name,
                              std::string_view help, bool cumulative = false) {
  return {name,
          pcp_name,
          help,
          cumulative,
          [](const Tenant& tenant) { return std::optional<uint64_t>((tenant.*....*kPath)); },
          [](Tenant& tenant, uint64_t count) {
            auto& figure = (tenant.*....*kPath);
            figure = static_cast<std::remove_reference_t<decltype(figure)>>(count);
          }};
}

using Use = TenantUsage;
using Limit = TenantLimits;
constexpr auto kUse = &Tenant::usage;
constexpr auto kLimit = &Tenant::limits;

constexpr TenantFigure kFigures[] = {
    Figure<&Tenant::guests>("guests", "guests", "Guests that are connected as the tenant"),
    Figure<kUse, &Use::memory_bytes>("memory_used_bytes", "memory.used",
                                     "Video memory that the tenant holds, over all its GPUs"),
    Figure<kLimit, &Limit::memory_bytes>("memory_limit_bytes", "memory.limit",
                                         "The tenant's quota of video memory on each GPU"),
    Figure<kUse, &Use::pinned_bytes>("pinned_used_bytes", "pinned.used",
                                     "System memory that the driver holds for the tenant"),
    Figure<kLimit, &Limit::pinned_bytes>("pinned_limit_bytes", "pinned.limit",
                                         "The tenant's quota of system memory"),
    Figure<kUse, &Use::objects>("objects", "objects.used", "Driver objects that the tenant holds"),
    Figure<kLimit, &Limit::objects>("objects_limit", "objects.limit",
                                    "The most driver objects that the tenant may hold"),
    Figure<kUse, &Use::descriptors>("descriptors", "descriptors.used",
                                    "Device files that the tenant has open"),
    Figure<kLimit, &Limit::descriptors>("descriptors_limit", "descriptors.limit",
                                        "The most device files that the tenant may have open"),
    Figure<kUse, &Use::calls>("calls", "calls", "Calls that the tenant has made", true),
    Figure<kUse, &Use::refusals>("refusals", "refusals", "Calls that the broker has refused", true),
    Figure<kUse, &Use::copied_bytes>(
        "copied_bytes", "copied", "Bytes of requests that the tenant has sent through the broker",
        true),
    Figure<&Tenant::quota_refusals>("quota_refusals", "quota_refusals",
                                    "Refusals that one of the tenant's limits has caused", true),
    Figure<&Tenant::restarts>("worker_restarts", "restarts",
                              "Times that the tenant's worker has crashed", true),
    Figure<&Tenant::degraded>(
        "degraded", "degraded",
        "1 if the tenant lacks a GPU, user or group that it is to have, else 0"),
    Figure<kLimit, &Limit::guaranteed_bytes>(
        "memory_guaranteed_bytes", "memory.guaranteed",
        "Video memory on each of the tenant's GPUs that no other tenant can take"),
    Figure<kLimit, &Limit::compute, &ComputeLimits::share>(
        "compute_share", "compute.share", "The tenant's weight in the division of GPU time"),
    Figure<kLimit, &Limit::compute, &ComputeLimits::percent>(
        "compute_limit_percent", "compute.limit",
        "The most of each GPU's time that the tenant gets"),
    Figure<&Tenant::paused>("paused", "paused", "1 while the tenant is paused, else 0"),
};

std::string Size(uint64_t bytes) { return HumanBytes(static_cast<double>(bytes)); }
std::string Known(std::string_view text) { return std::string(text.empty() ? "-" : text); }

// "share 70, at most 40%, paused", or nothing.
std::string ComputeText(const Tenant& tenant) {
  const auto& [share, percent] = tenant.limits.compute;
  std::vector<std::string> parts;
  if (share) parts.push_back(absl::StrCat("share ", *share));
  if (percent) parts.push_back(absl::StrCat("at most ", *percent, "%"));
  if (tenant.paused == 1) parts.emplace_back("paused");
  return absl::StrJoin(parts, ", ");
}

}  // namespace

std::span<const TenantFigure> TenantFigures() { return kFigures; }

TextTable TenantRows(std::span<const Tenant> tenants) {
  TextTable table = {{"TENANT", "GPU", "MEMORY", "QUOTA", "GUESTS", "OBJECTS", "CALLS", "REFUSED"}};
  if (std::ranges::any_of(tenants, [](const Tenant& one) { return !ComputeText(one).empty(); })) {
    table.titles.emplace_back("COMPUTE");
  }
  for (const Tenant& tenant : tenants) {
    const std::optional<uint64_t>& limit = tenant.limits.memory_bytes;
    const std::string quota = limit ? Size(*limit) : "none";
    const size_t first = table.rows.size();
    for (const auto& [gpu, bytes] : tenant.memory_by_gpu) {
      table.rows.push_back({tenant.name, gpu, Size(bytes), quota, "", "", "", ""});
    }
    if (tenant.memory_by_gpu.empty()) {  // No GPU, or the broker reports only the sum.
      const size_t count = tenant.gpus.size();
      table.rows.push_back({tenant.name, count == 1 ? tenant.gpus[0] : absl::StrCat(count, " GPUs"),
                            Size(tenant.usage.memory_bytes),
                            count > 1 && limit ? absl::StrCat(count, "x ", quota) : quota});
    }
    std::vector<std::string>& row = table.rows[first];
    row.resize(4);
    for (const uint64_t count : {uint64_t{tenant.guests}, tenant.usage.objects, tenant.usage.calls,
                                 tenant.usage.refusals}) {
      row.push_back(absl::StrCat(count));
    }
    if (row.size() < table.titles.size()) row.push_back(Known(ComputeText(tenant)));
  }
  for (std::vector<std::string>& row : table.rows) row.resize(table.titles.size());
  return table;
}

TextTable JobRows(std::span<const Tenant> tenants) {
  TextTable table = {{"TENANT", "JOB", "USER", "PID", "PROCESS", "GPU", "MEMORY"}};
  const auto number = [](std::optional<uint32_t> pid) { return pid ? absl::StrCat(*pid) : "-"; };
  for (const Tenant& tenant : tenants) {
    for (const TenantJob& job : tenant.jobs) {
      const std::string id = absl::StrCat(job.id, job.connected ? "" : " (ended)");
      for (const TenantProcess& process : job.processes) {
        table.rows.push_back(
            {tenant.name, id, Known(UserOf(job)),
             process.pid ? number(process.pid) : absl::StrCat("guest ", process.guest_pid),
             Known(process.name.empty() ? job.name : process.name), process.gpu,
             Size(process.memory_bytes)});
      }
      if (!job.processes.empty()) continue;
      table.rows.push_back(
          {tenant.name, id, Known(UserOf(job)), number(job.pid), Known(job.name), "-", Size(0)});
    }
  }
  return table;
}

std::string UserOf(const TenantJob& job) {
  return job.user.empty() && job.uid ? absl::StrCat(*job.uid) : job.user;
}

}  // namespace gpukit
