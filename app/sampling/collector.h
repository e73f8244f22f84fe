#ifndef GPUKIT_APP_SAMPLING_COLLECTOR_H_
#define GPUKIT_APP_SAMPLING_COLLECTOR_H_

#include <chrono>
#include <memory>
#include <vector>

#include "app/sampling/worker_pool.h"
#include "hal/backend.h"
#include "hal/report.h"

namespace gpukit {

using Backends = std::vector<std::shared_ptr<Backend>>;

// Asks every back end and probe, under a deadline. A call that misses it costs only its own
// readings: its GPUs are listed without them, its answer is thrown away when it comes, and until
// then it is neither repeated nor waited for. Not thread-safe.
class Collector {
 public:
  Collector(const Backends& backends, std::chrono::nanoseconds timeout);

  Round Collect();

 private:
  class Board;

  std::chrono::nanoseconds timeout_;
  WorkerPool pool_;
  std::shared_ptr<Board> board_;
};

}  // namespace gpukit

#endif  // GPUKIT_APP_SAMPLING_COLLECTOR_H_
