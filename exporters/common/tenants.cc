#include "exporters/common/tenants.h"

#include <type_traits>

#include "absl/strings/str_cat.h"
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
};

}  // namespace

std::span<const TenantFigure> TenantFigures() { return kFigures; }

std::vector<std::string> TenantTitles() {
  return {"TENANT", "GUESTS", "MEMORY", "QUOTA", "OBJECTS", "CALLS", "REFUSED"};
}

std::vector<std::string> TenantCells(const Tenant& tenant) {
  const std::optional<uint64_t>& quota = tenant.limits.memory_bytes;
  const std::string times = tenant.gpus.size() > 1 ? absl::StrCat(tenant.gpus.size(), "x ") : "";
  return {tenant.name,
          absl::StrCat(tenant.guests),
          HumanBytes(static_cast<double>(tenant.usage.memory_bytes)),
          quota ? times + HumanBytes(static_cast<double>(*quota)) : "none",
          absl::StrCat(tenant.usage.objects),
          absl::StrCat(tenant.usage.calls),
          absl::StrCat(tenant.usage.refusals)};
}

}  // namespace gpukit
