#include "platform/linux/reader_handoff.h"

#include <chrono>
#include <thread>

namespace gpukit {
namespace {

// One reads while the other answers.
constexpr int kOwnThreads = 2;
constexpr std::chrono::seconds kIdleTime{1};

// A slow answer holds up the next for between one and two of these.
constexpr std::chrono::milliseconds kPatience{1};

}  // namespace

bool ReaderHandoff::Take() {
  MutexLock lock(mutex_);
  const auto is_wanted = [&]() REQUIRES(mutex_) {
    return ended_ || summoned_ || (!reading_ && !standing_by_);
  };
  while (!ended_) {
    if (threads_ <= kOwnThreads) {
      wanted_.wait(lock, is_wanted);
    } else if (!wanted_.wait_for(lock, kIdleTime, is_wanted)) {
      if (threads_ > kOwnThreads) break;
      continue;
    }
    if (!ended_ && (requests_ == 0 || StandBy())) {
      --idle_threads_;
      reading_ = true;
      return true;
    }
  }
  --idle_threads_;
  if (threads_-- > kOwnThreads) source_.give_back();
  return false;
}

// Until no request has been read for a while. Returns whether that is for want of a reader.
bool ReaderHandoff::StandBy() {
  summoned_ = false;
  standing_by_ = true;
  for (uint64_t seen = 0; seen != requests_;) {
    seen = requests_;
    mutex_.unlock();
    std::this_thread::sleep_for(kPatience);
    mutex_.lock();
  }
  standing_by_ = false;
  return !reading_ && !ended_;
}

void ReaderHandoff::Leave() {
  const MutexLock lock(mutex_);
  reading_ = false;
  ++requests_;
  if (standing_by_ || summoned_) return;
  idle_threads_ > 0 ? wanted_.notify_one() : AddThreadLocked();
  summoned_ = idle_threads_ > 0;
}

bool ReaderHandoff::Resume() {
  const MutexLock lock(mutex_);
  if (!reading_ && !ended_) return reading_ = true;
  ++idle_threads_;
  return false;
}

void ReaderHandoff::End() {
  const MutexLock lock(mutex_);
  ended_ = true;
  ++idle_threads_;
  wanted_.notify_all();
}

void ReaderHandoff::AddThreadLocked() {
  const bool borrowed = threads_ >= kOwnThreads;
  if (borrowed && !source_.borrow()) return;
  if (source_.start()) {
    ++threads_;
    ++idle_threads_;
  } else if (borrowed) {
    source_.give_back();
  }
}

}  // namespace gpukit
