#ifndef GPUKIT_HAL_WISHES_H_
#define GPUKIT_HAL_WISHES_H_

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <vector>

#include "hal/metric.h"

namespace gpukit {

// What the samples are for. A source may leave out the rest.
struct Wishes {
  std::optional<std::vector<Metric>> metrics;  // Unset for all.
  bool processes = true;
  bool lasting = true;  // False for a single snapshot.

  bool Any(std::initializer_list<Metric> these) const {
    return !metrics || std::ranges::find_first_of(*metrics, these) != metrics->end();
  }
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_WISHES_H_
