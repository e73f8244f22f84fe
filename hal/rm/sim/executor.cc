#include "hal/rm/sim/executor.h"

#include <algorithm>
#include <cstdio>

#include "hal/rm/sim/channels.h"

namespace gpukit::rm::simulated {
namespace {

using Clock = std::chrono::steady_clock;

// The executor sleeps for this share of the time that it has been idle, within these bounds.
constexpr int kIdleTimePerSleep = 8;
constexpr Clock::duration kShortestSleep = std::chrono::microseconds(50);
constexpr Clock::duration kLongestSleep = std::chrono::milliseconds(50);

}  // namespace

Executor::~Executor() {
  if (!thread_) return;
  {
    const Lock lock(*this);
    stopping_ = true;
    wake_.notify_one();
  }
  pthread_join(*thread_, nullptr);
}

void Executor::Expect() {
  if (!HasChannels(machine_)) return;
  last_work_ = Clock::now();
  if (thread_) return wake_.notify_one();
  pthread_t thread = {};
  const auto run = [](void* self) -> void* {
    static_cast<Executor*>(self)->Loop();
    return nullptr;
  };
  if (const int error = pthread_create(&thread, nullptr, run, this); error != 0) {
    std::fprintf(stderr, "gpukit: the simulator cannot start the thread that runs channels: %s\n",
                 ErrorText(error).c_str());
    return;
  }
  thread_ = thread;
}

void Executor::Loop() {
  MutexLock lock(mutex);
  while (!stopping_) {
    const Progress progress = RunChannels(machine_);
    if (!HasChannels(machine_)) {
      wake_.wait(lock);
    } else if (progress != Progress::kIdle) {
      last_work_ = Clock::now();
      // A mutex is not fair: without a pause, a long copy would hold up every call.
      if (callers_ > 0 || progress == Progress::kWaits) wake_.wait_for(lock, kShortestSleep);
    } else {
      const Clock::duration idle = Clock::now() - last_work_;
      wake_.wait_for(lock, std::clamp(idle / kIdleTimePerSleep, kShortestSleep, kLongestSleep));
    }
  }
}

}  // namespace gpukit::rm::simulated
