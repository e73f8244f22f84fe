// The agent's metrics: the catalog's, and those of identities, engines and processes.
// docs/reference/pcp.md is their reference.

#ifndef GPUKIT_EXPORTERS_PCP_METRICS_H_
#define GPUKIT_EXPORTERS_PCP_METRICS_H_

#include <functional>
#include <span>
#include <string>
#include <variant>

#include "exporters/pcp/abi.h"
#include "exporters/pcp/instances.h"

namespace gpukit::pcp {

enum class Lack : uint8_t {
  kNoValue,
  kNotYet,  // PM_ERR_AGAIN.
};

// A string is printable.
using Answer = std::variant<Lack, double, std::string>;

struct Kind {
  int type = 0;
  int semantics = abi::kPmSemInstant;
  abi::pmUnits units = {};
};

struct AgentMetric {
  std::string name;  // Below the agent's root.
  unsigned cluster = 0;
  unsigned item = 0;
  Indom indom = Indom::kNone;
  Kind kind;
  std::string summary;
  std::function<Answer(const Instance&)> read;
  std::string help;  // The summary, and perhaps more.
};

std::span<const AgentMetric> AgentMetrics();

}  // namespace gpukit::pcp

#endif  // GPUKIT_EXPORTERS_PCP_METRICS_H_
