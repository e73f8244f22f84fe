// Edits the text of pmcd.conf: see pmcd(1). Lines that are not ours stay as they are.

#ifndef GPUKIT_APP_PMDA_PMCD_CONF_H_
#define GPUKIT_APP_PMDA_PMCD_CONF_H_

#include <optional>
#include <string>
#include <string_view>

namespace gpukit::pmda {

inline constexpr std::string_view kAgentName = "gpukit";

// The name of the agent, other than ours, that has `domain`.
std::optional<std::string> OtherAgentWithDomain(std::string_view conf, int domain);

// `conf` with `line` in place of our entry, or else after the last agent. An empty `line` takes
// our entry out.
std::string WithEntry(std::string_view conf, std::string_view line);

}  // namespace gpukit::pmda

#endif  // GPUKIT_APP_PMDA_PMCD_CONF_H_
