// The figures of a tenant, described once for every exporter.

#ifndef GPUKIT_EXPORTERS_COMMON_TENANTS_H_
#define GPUKIT_EXPORTERS_COMMON_TENANTS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/tenant.h"  // IWYU pragma: export

namespace gpukit {

struct TenantFigure {
  std::string_view name;  // In JSON and recordings; after "gpukit_tenant_" in Prometheus.
  std::string_view pcp_name;
  std::string_view help;
  bool cumulative;
  std::optional<uint64_t> (*get)(const Tenant& tenant);
  void (*set)(Tenant& tenant, uint64_t count);
};

// A figure's place in this list is its PCP item, so add only at the end.
std::span<const TenantFigure> TenantFigures();

// For people: the titles of a table, and one tenant's cells. The name is raw bytes.
std::vector<std::string> TenantTitles();
std::vector<std::string> TenantCells(const Tenant& tenant);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COMMON_TENANTS_H_
