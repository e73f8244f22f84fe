// Running totals: turned into rates, or kept from jumping.

#ifndef GPUKIT_POLICY_RATE_H_
#define GPUKIT_POLICY_RATE_H_

#include <cstdint>
#include <optional>

#include "hal/metric.h"
#include "hal/report.h"

namespace gpukit {

class RateMeter {
 public:
  // Returns nullopt while there is no rate: on the first call, after a reset, and if no time has
  // passed.
  std::optional<double> Update(const Counter& counter);

 private:
  std::optional<Counter> last_;
};

// Follows an energy counter, but leaves out its resets, its leaps and changes of its source.
class EnergyTotal {
 public:
  double Update(double joules, Source source, int64_t monotonic_ns);

 private:
  struct Sample {
    double joules;
    Source source;
    int64_t monotonic_ns;
  };

  std::optional<Sample> last_;
  double offset_ = 0;
  double total_ = 0;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_RATE_H_
