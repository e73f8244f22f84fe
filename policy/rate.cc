#include "policy/rate.h"

#include <algorithm>

#include "policy/catalog.h"

namespace gpukit {
namespace {

// How far `now` is ahead of `before`, or nullopt if it was reset.
std::optional<uint64_t> Advance(uint64_t before, const Counter& now) {
  if (now.count >= before) return now.count - before;
  if (now.may_step_back) return 0;
  if (now.bits == 0 || now.bits >= 64) return std::nullopt;
  // A wrap leads from near the top to near the bottom; any other fall is a reset.
  const uint64_t range = uint64_t{1} << now.bits;
  const uint64_t wrapped = range - before + now.count;
  if (before >= range || wrapped > range / 4) return std::nullopt;
  return wrapped;
}

}  // namespace

std::optional<double> RateMeter::Update(const Counter& counter) {
  if (!last_ || counter.base < last_->base) {
    last_ = counter;
    return std::nullopt;
  }
  const Counter before = *last_;
  const std::optional<uint64_t> advance = Advance(before.count, counter);
  if (!advance) {
    last_ = counter;
    return std::nullopt;
  }
  // The baseline stays, so that the next rate spans the whole time.
  if (counter.base == before.base || (*advance == 0 && counter.must_advance)) return std::nullopt;

  last_ = counter;
  if (counter.may_step_back) last_->count = std::max(before.count, counter.count);
  const double change = counter.scale * static_cast<double>(*advance) /
                        static_cast<double>(counter.base - before.base);
  const double rate = counter.offset + change;
  // "100 % less the idle time" undershoots just as other rates overshoot.
  return rate < 0 && rate >= -0.2 * counter.offset ? 0 : rate;
}

double EnergyTotal::Update(double joules, Source source, int64_t monotonic_ns) {
  if (last_) {
    const double change = joules - last_->joules;
    // Firmware updates its count in steps, hence the extra second.
    const double seconds = static_cast<double>(monotonic_ns - last_->monotonic_ns) / 1e9 + 1;
    const double most = Info(Metric::kPower).bounds.max * seconds;
    if (source != last_->source || change < 0 || change > most) offset_ -= change;
  }
  last_ = {joules, source, monotonic_ns};
  total_ = std::max(total_, joules + offset_);  // Rounding must not look like a reset.
  return total_;
}

}  // namespace gpukit
