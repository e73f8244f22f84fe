// The agent's names, as a Performance Metrics Name Space: see PMNS(5).

#ifndef GPUKIT_EXPORTERS_PCP_PMNS_H_
#define GPUKIT_EXPORTERS_PCP_PMNS_H_

#include <map>
#include <string>
#include <string_view>

namespace gpukit::pcp {

inline constexpr std::string_view kRoot = "gpukit";
inline constexpr std::string_view kDarwinRoot = "darwin";

// Each full name with its PMID, written "450.19.0".
using Names = std::map<std::string, std::string>;

// With `darwin_names`, each metric has a second name below kDarwinRoot.
Names AgentNames(int domain, bool darwin_names);

// A whole name space, from `root` down.
std::string PmnsText(const Names& names);

}  // namespace gpukit::pcp

#endif  // GPUKIT_EXPORTERS_PCP_PMNS_H_
