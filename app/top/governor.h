#ifndef GPUKIT_APP_TOP_GOVERNOR_H_
#define GPUKIT_APP_TOP_GOVERNOR_H_

#include <algorithm>

namespace gpukit::top {

// Finds the factor on the interval at which asking many hosts stays within one core.
class Governor {
 public:
  static constexpr double kShareOfCore = 0.8;
  static constexpr double kMostSlowdown = 100;

  // The process took `cpu_seconds` in `seconds`, which lasted at least an interval.
  double Update(double cpu_seconds, double seconds) {
    // Down only by steps: a round in which little happened says little about the next.
    const double factor = std::max(cpu_seconds / seconds / kShareOfCore, 0.7);
    return slowdown_ = std::clamp(slowdown_ * factor, 1.0, kMostSlowdown);
  }

 private:
  double slowdown_ = 1;
};

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_GOVERNOR_H_
