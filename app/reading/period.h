#ifndef GPUKIT_APP_READING_PERIOD_H_
#define GPUKIT_APP_READING_PERIOD_H_

#include <string_view>

#include "absl/status/status.h"
#include "exporters/recording/reader.h"

namespace gpukit {

// Narrows `reader` to what --from and --to name. Either may be empty.
absl::Status SelectPeriod(std::string_view from, std::string_view to, recording::Reader& reader);

}  // namespace gpukit

#endif  // GPUKIT_APP_READING_PERIOD_H_
