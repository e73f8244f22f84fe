#ifndef GPUKIT_HAL_XID_TALLY_H_
#define GPUKIT_HAL_XID_TALLY_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hal/report.h"

namespace gpukit {

// One NVIDIA GPU's Xid errors, as one source has seen them. Times are in seconds, on any clock.
class XidTally {
 public:
  void Add(uint64_t code, double time) {
    constexpr size_t kMostCodes = 256;
    ++count_;
    last_ = code;
    if (recent_.size() == kMostCodes && !recent_.contains(code)) return;
    ++recent_[code].count;
    recent_[code].latest = time;
  }

  // Forgets the recent errors, which no longer describe a GPU that has been reset.
  void Recover() { recent_.clear(); }

  std::optional<uint64_t> last() const { return last_; }

  // A code is recent until it has not come for a day.
  void Report(Source source, double now, std::vector<Reading>& readings) {
    std::erase_if(recent_, [&](const auto& entry) { return now - entry.second.latest > 86400; });
    double recent = 0;
    for (const auto& [code, seen] : recent_) {
      readings.push_back({Metric::kRecentXids, source, seen.count, std::to_string(code)});
      recent += seen.count;
    }
    readings.push_back({Metric::kRecentXids, source, recent});
    readings.push_back({Metric::kXidErrors, source, count_});
    readings.push_back(
        {Metric::kLastXid, source,
         last_ ? RawValue(static_cast<double>(*last_)) : Missing{"no Xid error so far"}});
  }

 private:
  struct Seen {
    double count = 0;
    double latest = 0;
  };

  double count_ = 0;
  std::optional<uint64_t> last_;
  std::map<uint64_t, Seen> recent_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_XID_TALLY_H_
