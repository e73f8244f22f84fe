#include "hal/vendor_library/readings.h"

#include <cmath>
#include <limits>
#include <utility>
#include <variant>

namespace gpukit {

void OfferHighest(Metric metric, Source source, std::vector<RawValue> values,
                  std::vector<Reading>& readings) {
  const auto rank = [](const RawValue& value) {
    const double* number = std::get_if<double>(&value);
    return number == nullptr || std::isnan(*number) ? std::numeric_limits<double>::lowest()
                                                    : *number;
  };
  std::sort(values.begin(), values.end(),
            [&](const RawValue& a, const RawValue& b) { return rank(a) > rank(b); });
  for (RawValue& value : values) readings.push_back({metric, source, std::move(value)});
}

void OfferFans(Metric metric, Source source, const std::vector<RawValue>& fans,
               std::vector<Reading>& readings) {
  OfferHighest(metric, source, fans, readings);
  if (fans.size() < 2) return;
  for (size_t i = 0; i < fans.size(); ++i) {
    readings.push_back({metric, source, fans[i], "fan" + std::to_string(i + 1)});
  }
}

std::vector<std::string> ThrottleReasons(uint64_t bits, std::span<const ThrottleBits> table) {
  std::vector<std::string> reasons;
  for (const auto& [mask, name] : table) {
    if ((bits & mask) != 0 && !name.empty()) reasons.emplace_back(name);
    bits &= ~mask;
  }
  if (bits != 0) reasons.emplace_back("other");
  return reasons;
}

}  // namespace gpukit
