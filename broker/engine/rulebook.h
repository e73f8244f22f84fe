// Binds the rule that the ABI table names for each call to its code.

#ifndef GPUKIT_BROKER_ENGINE_RULEBOOK_H_
#define GPUKIT_BROKER_ENGINE_RULEBOOK_H_

#include <vector>

#include "broker/engine/exchange.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/walk.h"

namespace gpukit::broker {

struct Rule;

class Rulebook {
 public:
  explicit Rulebook(const rm::Abi& abi);

  // As the free function, without a search by name.
  Verdict Screen(const rm::Walk& walk, Reach reach) const;

  // Forwards or answers a translated call.
  Verdict Serve(Exchange& exchange) const;

 private:
  const Rule* RuleOf(const rm::Call* call) const;

  const rm::Call* first_;
  std::vector<const Rule*> rules_;  // For each row.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_RULEBOOK_H_
