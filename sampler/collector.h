#ifndef GPUKIT_SAMPLER_COLLECTOR_H_
#define GPUKIT_SAMPLER_COLLECTOR_H_

#include <chrono>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "hal/backend.h"
#include "hal/report.h"
#include "sampler/worker_pool.h"

namespace gpukit {

using Backends = std::vector<std::shared_ptr<Backend>>;

// Asks every back end and probe, under a deadline. A call that misses it costs only its own
// readings, and is neither repeated nor waited for until it ends. The next round has its answer,
// with its age. Not thread-safe.
class Collector {
 public:
  Collector(const Backends& backends, std::chrono::nanoseconds timeout);

  // A patient round goes on for as long as a driver makes progress, up to a minute.
  Round Collect(bool patient);

  // A patient round without readings. See Probe::Identify.
  Round Identify(bool uuids);

  // From now on, probes of other GPUs are not read, and list them without readings.
  void ReadOnly(std::set<std::string> ids);

 private:
  class State;

  Round Await(bool patient);

  std::chrono::nanoseconds timeout_;
  WorkerPool pool_;
  std::shared_ptr<State> state_;
};

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_COLLECTOR_H_
