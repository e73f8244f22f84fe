#ifndef GPUKIT_PLATFORM_LINUX_THREAD_H_
#define GPUKIT_PLATFORM_LINUX_THREAD_H_

#include <pthread.h>

#include <functional>
#include <memory>
#include <utility>

namespace gpukit {

// Runs `work` on a detached thread. Unlike std::thread, it survives a system that has no more
// threads to give, and returns false.
inline bool StartThread(std::function<void()> work) {
  using Work = std::function<void()>;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, size_t{2} << 20);  // musl's default is 128 KiB.
  auto* const owned = new Work(std::move(work));
  const auto run = [](void* argument) -> void* {
    (*std::unique_ptr<Work>(static_cast<Work*>(argument)))();
    return nullptr;
  };
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, run, owned) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) delete owned;
  return started;
}

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_LINUX_THREAD_H_
