#ifndef GPUKIT_APP_PMDA_INSTALLATION_H_
#define GPUKIT_APP_PMDA_INSTALLATION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "exporters/pcp/pmns.h"

namespace gpukit::pmda {

// Where this machine's PCP keeps things, and what its own tools do for us.
struct Installation {
  // From pcp.conf and the environment, as pcp.env(5) describes.
  static absl::StatusOr<Installation> Find();

  // The name space `text` with our names taken out and `names` put in. Refuses to change any
  // other name. Needs the lock on the name space.
  absl::StatusOr<std::string> EditNames(const std::string& text, const pcp::Names& names) const;

  // Unset if no pmcd answers.
  std::optional<int64_t> PmcdPid() const;

  bool AgentAnswers() const;

  std::string bin_dir;
  std::string binadm_dir;
  std::string lib_dir;
  std::string log_dir;
  std::string pmdas_dir;
  std::string pmcd_conf;
  std::string pmcd_socket;
  std::string pmns;
};

}  // namespace gpukit::pmda

#endif  // GPUKIT_APP_PMDA_INSTALLATION_H_
