#include "app/pmda/install.h"

namespace gpukit::pmda {
namespace {

absl::Status ByHand() {
  return absl::UnimplementedError(
      "on Windows, edit pmcd.conf by hand, with the names of 'gpukit pmda pmns'; see "
      "docs/guide/pcp.md");
}

}  // namespace

absl::Status Install(const InstallOptions& /*options*/) { return ByHand(); }
absl::Status Remove() { return ByHand(); }
std::string LibraryFolder() { return ""; }

}  // namespace gpukit::pmda
