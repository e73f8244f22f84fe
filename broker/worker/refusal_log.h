#ifndef GPUKIT_BROKER_WORKER_REFUSAL_LOG_H_
#define GPUKIT_BROKER_WORKER_REFUSAL_LOG_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace gpukit::broker {

// Logs one tenant's refusals: so many in each period, and at its end a count of the others. The
// first of each call is logged in any case, so that no flood hides it. Thread-safe.
class RefusalLog {
 public:
  static constexpr int kLinesPerPeriod = 20;
  static constexpr std::chrono::seconds kPeriod{5};
  static constexpr size_t kMostKinds = 64;

  explicit RefusalLog(std::string tenant);

  // "tenant alice: refused WHAT: WHY".
  void Add(std::string_view what, std::string_view why);

  // Logs the count now, for a process that is about to end.
  void Flush();

 private:
  struct State;

  std::shared_ptr<State> state_;  // Shared with the thread that waits for the period's end.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_REFUSAL_LOG_H_
