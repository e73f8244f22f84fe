#ifndef GPUKIT_APP_DOCTOR_BUNDLE_H_
#define GPUKIT_APP_DOCTOR_BUNDLE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "app/reading/reading.h"

namespace gpukit {

// Fills the new or empty `folder` with `report` and the files that one sample reads, less serial
// numbers and processes, laid out so that --root reads them back.
absl::Status WriteBundle(const ReadOptions& read, const std::string& folder,
                         std::string_view report);

}  // namespace gpukit

#endif  // GPUKIT_APP_DOCTOR_BUNDLE_H_
