// A snapshot as PCP's instance domains.

#ifndef GPUKIT_EXPORTERS_PCP_INSTANCES_H_
#define GPUKIT_EXPORTERS_PCP_INSTANCES_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "policy/owners.h"
#include "policy/snapshot.h"

namespace gpukit::pcp {

// The serial numbers are public: never change or reuse one.
enum class Indom : uint8_t {
  kNone = 0,
  kGpu = 6,
  kSource = 7,
  kEngine = 8,
  kSensor = 9,
  kPartition = 10,
  kProcess = 11,
  kProcessEngine = 12,
  kBackend = 13,
  kTenant = 14,
  kTenantGpu = 15,
  kTenantProcess = 16,
  kWorkload = 17,
  kAllocation = 18,
};

struct IndomInfo {
  Indom indom;
  const char* help;
};

// All but kNone.
std::span<const IndomInfo> AllIndoms();

// Points into its snapshot. What does not belong to its domain is null.
struct Instance {
  std::string name;
  std::string labels;  // The members of a JSON object.
  const Snapshot* snapshot = nullptr;
  const Gpu* gpu = nullptr;
  const Partition* partition = nullptr;
  const Process* process = nullptr;
  const BackendStatus* backend = nullptr;
  const Tenant* tenant = nullptr;
  const TenantJob* job = nullptr;
  const TenantProcess* holder = nullptr;
  const Allocation* allocation = nullptr;
  Use use;
  uint64_t tenant_bytes = 0;  // On one GPU.
  Value value;                // Of a source, an engine or a sensor.
};

// By number. A GPU's is its index. Any other comes from the name, so that it stays the same while
// others come and go, and in the archives of several runs.
using Instances = std::map<int, Instance>;

// kNone has one instance, which stands for the machine.
Instances ListInstances(Indom indom, const Snapshot& snapshot);

}  // namespace gpukit::pcp

#endif  // GPUKIT_EXPORTERS_PCP_INSTANCES_H_
