#include "broker/worker/refusal_log.h"

#include <thread>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "platform/console.h"
#include "platform/linux/thread.h"
#include "platform/mutex.h"

namespace gpukit::broker {

struct RefusalLog::State {
  void LogCount() REQUIRES(mutex) {
    if (unlogged == 0) return;
    Log(absl::StrCat("tenant ", tenant, ": ", std::exchange(unlogged, 0),
                     " more refusals were not logged"));
  }

  std::string tenant;
  Mutex mutex;
  std::chrono::steady_clock::time_point period_end GUARDED_BY(mutex);
  int logged GUARDED_BY(mutex) = 0;
  uint64_t unlogged GUARDED_BY(mutex) = 0;
  absl::flat_hash_set<std::string> seen GUARDED_BY(mutex);
};

RefusalLog::RefusalLog(std::string tenant) : state_(std::make_shared<State>()) {
  state_->tenant = std::move(tenant);
}

void RefusalLog::Add(std::string_view what, std::string_view why) {
  const MutexLock lock(state_->mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now >= state_->period_end) {
    state_->LogCount();
    state_->period_end = now + kPeriod;
    state_->logged = 0;
  }
  const bool is_new = state_->seen.size() < kMostKinds && state_->seen.emplace(what).second;
  if (is_new || state_->logged < kLinesPerPeriod) {
    ++state_->logged;
    Log(absl::StrCat("tenant ", state_->tenant, ": refused ", what, ": ", why));
  } else if (++state_->unlogged == 1) {
    StartThread([state = state_, end = state_->period_end] {
      std::this_thread::sleep_until(end);
      const MutexLock later(state->mutex);
      if (state->period_end == end) state->LogCount();
    });
  }
}

void RefusalLog::Flush() {
  const MutexLock lock(state_->mutex);
  state_->LogCount();
}

}  // namespace gpukit::broker
