#include "app/doctor/bundle.h"

namespace gpukit {

absl::Status WriteBundle(const ReadOptions& /*read*/, const std::string& /*folder*/,
                         std::string_view /*report*/) {
  return absl::InvalidArgumentError(
      "--bundle copies Linux's /sys; here, attach the output of 'gpukit --format json' instead");
}

}  // namespace gpukit
