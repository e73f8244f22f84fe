#include "hal/rm/sim/run_list.h"

#include <chrono>

namespace gpukit::rm::simulated {
namespace {

// A process that has been stopped for so long holds up no other.
constexpr uint64_t kPatienceMillis = 2000;

uint64_t Millis() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

}  // namespace

uint64_t RunList::OthersStage(uint32_t gpu) {
  const auto* const own = stages_.Own();
  uint64_t earliest = 0;
  for (const auto& row : stages_.rows()) {
    const uint64_t stage = row.values[gpu];
    if (&row != own && stage != 0 && (earliest == 0 || stage < earliest) &&
        row.values[kLastSeen] + kPatienceMillis > Millis() && row.IsAlive()) {
      earliest = stage;
    }
  }
  return earliest;
}

void RunList::SetBusy(uint32_t gpu, bool busy) {
  auto* const own = stages_.Own();
  if (own == nullptr) return;
  const bool was_away = own->values[kLastSeen].exchange(Millis()) + kPatienceMillis <= Millis();
  if (!busy) {
    own->values[gpu] = 0;
  } else if (own->values[gpu] == 0 || was_away) {
    own->values[gpu] = OthersStage(gpu) | 1;
  }
}

bool RunList::NextRound(uint32_t gpu) {
  SetBusy(gpu, true);
  auto* const own = stages_.Own();
  if (own == nullptr) return true;
  const uint64_t finished = (own->values[gpu] + 1) & ~uint64_t{1};
  own->values[gpu] = finished;
  const uint64_t others = OthersStage(gpu);
  if (others != 0 && others < finished) return false;
  own->values[gpu] = finished + 1;
  return true;
}

}  // namespace gpukit::rm::simulated
