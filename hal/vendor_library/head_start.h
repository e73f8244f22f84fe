// Lets discovery learn which GPU a handle stands for, without hanging if that GPU does.

#ifndef GPUKIT_HAL_VENDOR_LIBRARY_HEAD_START_H_
#define GPUKIT_HAL_VENDOR_LIBRARY_HEAD_START_H_

#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "platform/thread.h"

namespace gpukit {

// Runs `work`, which must own all that it uses, on a thread of its own if one can be had. Unlike
// std::async's, the future does not wait when it is destroyed.
template <typename Work>
auto StartInBackground(Work work) {
  const auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
  auto result = task->get_future().share();
  std::optional<std::thread> thread = TryThread([task] { (*task)(); });
  thread ? thread->detach() : (*task)();
  return result;
}

// Waits until all are ready, but for only a small part of a sample's time.
template <typename T>
void AwaitBriefly(const std::vector<std::shared_future<T>>& results) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(150);
  for (const std::shared_future<T>& result : results) result.wait_until(deadline);
}

template <typename T>
bool IsReady(const std::shared_future<T>& result) {
  return result.valid() && result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace gpukit

#endif  // GPUKIT_HAL_VENDOR_LIBRARY_HEAD_START_H_
