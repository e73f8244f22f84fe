#ifndef GPUKIT_POLICY_JUDGE_H_
#define GPUKIT_POLICY_JUDGE_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "hal/report.h"
#include "policy/catalog.h"
#include "policy/rate.h"
#include "policy/snapshot.h"

namespace gpukit {

// Turns the raw values of one GPU into unavailable, seeded or fresh ones. It remembers each
// counter from one round to the next.
class Judge {
 public:
  Value Rule(const Reading& reading, const Bounds& bounds);
  Value Rule(Source source, uint64_t client_id, const Client::Engine& engine);

  // Forgets the counters that this round did not show, so that they seed anew.
  void EndRound();

 private:
  // Source, metric, whether it is a client's, the client, and the channel.
  using Key = std::tuple<Source, Metric, bool, uint64_t, std::string>;

  Value Rule(Key key, const RawValue& raw, const Bounds& bounds);

  std::map<Key, RateMeter> previous_;
  std::map<Key, RateMeter> current_;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_JUDGE_H_
