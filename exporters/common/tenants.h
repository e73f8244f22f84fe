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

// For people. The cells are raw bytes.
struct TextTable {
  std::vector<std::string> titles;
  std::vector<std::vector<std::string>> rows;
};

// A row for each tenant and GPU, since a quota is one GPU's. The counts stand in the tenant's
// first. The last column, COMPUTE, is there only if some tenant has such a setting.
TextTable TenantRows(std::span<const Tenant> tenants);

// A row for each process that holds memory on a GPU, and for each job that has no such process.
TextTable JobRows(std::span<const Tenant> tenants);

// The user's name, or else the id. Empty if unknown.
std::string UserOf(const TenantJob& job);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COMMON_TENANTS_H_
