// Turns the answers of a vendor's library into the parts of a report.

#ifndef GPUKIT_HAL_VENDOR_LIBRARY_READINGS_H_
#define GPUKIT_HAL_VENDOR_LIBRARY_READINGS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hal/metric.h"
#include "hal/report.h"

namespace gpukit {

// The text in a buffer that the library may have filled to the brim.
template <size_t N>
std::string BufferText(const char (&buffer)[N]) {
  return {buffer, std::find(buffer, buffer + N, '\0')};
}

// Offers each value as the GPU's own, the highest first. The policy takes the first plausible one.
void OfferHighest(Metric metric, Source source, std::vector<RawValue> values,
                  std::vector<Reading>& readings);

// Offers the fastest fan and, if there are several, each one under hwmon's names, from "fan1".
void OfferFans(Metric metric, Source source, const std::vector<RawValue>& fans,
               std::vector<Reading>& readings);

struct ThrottleBits {
  uint64_t mask;
  std::string_view name;  // Empty for a state that is no throttling.
};

// The names of the bits that are set; "other" stands for those that the table lacks.
std::vector<std::string> ThrottleReasons(uint64_t bits, std::span<const ThrottleBits> table);

}  // namespace gpukit

#endif  // GPUKIT_HAL_VENDOR_LIBRARY_READINGS_H_
