// A daemon agent for pmcd, on PCP's own library.

#ifndef GPUKIT_EXPORTERS_PCP_AGENT_H_
#define GPUKIT_EXPORTERS_PCP_AGENT_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "platform/dynamic_library.h"
#include "policy/snapshot.h"

namespace gpukit::pcp {

struct AgentOptions {
  int domain = 0;
  std::string log_file;  // Standard error goes there, unless it is empty.
  // A current snapshot, or null if there is none. Must return well within pmcd's 5 s.
  std::function<std::shared_ptr<const Snapshot>(bool afresh)> sample;
};

// Answers pmcd on standard input and output until it hangs up. `library` is libpcp_pmda. Once in
// a process only.
absl::Status RunAgent(const DynamicLibrary& library, const AgentOptions& options);

}  // namespace gpukit::pcp

#endif  // GPUKIT_EXPORTERS_PCP_AGENT_H_
