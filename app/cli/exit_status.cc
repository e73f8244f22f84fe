#include "app/cli/exit_status.h"

#include <string>

#include "absl/strings/cord.h"

namespace gpukit {
namespace {

constexpr std::string_view kPayload = "gpukit/exit_status";

}  // namespace

absl::Status ExitWith(int exit_status, std::string_view message) {
  absl::Status status = absl::AbortedError(message);
  status.SetPayload(kPayload, absl::Cord(std::string(1, static_cast<char>(exit_status))));
  return status;
}

int ExitStatusOf(const absl::Status& status) {
  if (status.ok()) return 0;
  if (const auto chosen = status.GetPayload(kPayload)) {
    return static_cast<unsigned char>((*chosen)[0]);
  }
  return absl::IsInvalidArgument(status) ? 2 : 1;
}

}  // namespace gpukit
