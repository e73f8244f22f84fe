#ifndef GPUKIT_BROKER_SERVER_TURNS_H_
#define GPUKIT_BROKER_SERVER_TURNS_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

#include "broker/server/service.h"

namespace gpukit::broker {

// Which of a guest's threads reads its socket. The one that has read a request answers it and reads
// on, so a quick call wakes no other thread. Meanwhile one stands by, and takes the turn if a call
// lasts. With no thread left nothing is read, and the socket holds the guest back.
class Turns {
 public:
  // There is one thread at first. `start_thread` adds another, which calls Take, or returns false.
  Turns(Service& service, std::function<bool()> start_thread)
      : service_(service), start_thread_(std::move(start_thread)) {}

  // Waits for the turn. False if this thread is to end.
  bool Take();

  // A request has been read.
  void Leave();

  // It has been answered. False if another thread has taken the turn: then call Take.
  bool Resume();

  // The connection has ended. Then call Take.
  void End();

 private:
  bool StandBy(std::unique_lock<std::mutex>& lock);
  void AddThreadLocked();

  Service& service_;
  const std::function<bool()> start_thread_;
  std::mutex mutex_;
  std::condition_variable wanted_;
  uint64_t requests_ = 0;
  int threads_ = 1;
  int idle_threads_ = 1;
  bool reading_ = false;
  bool summoned_ = false;  // An idle thread is on its way to stand by.
  bool standing_by_ = false;
  bool ended_ = false;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SERVER_TURNS_H_
