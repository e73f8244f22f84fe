// Keeps the memory that is guaranteed to one tenant from all the others.

#ifndef GPUKIT_BROKER_CONFIG_GUARANTEES_H_
#define GPUKIT_BROKER_CONFIG_GUARANTEES_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "broker/config/plan.h"
#include "broker/engine/engine.h"
#include "hal/rm/node.h"

namespace gpukit::broker {

// The memory of a GPU, if it can be had.
using Capacity = std::function<std::optional<uint64_t>(const rm::GpuInfo&)>;

// Fills in `plan.spare_bytes`. Fails if a GPU is promised more than it has.
absl::Status PlanGuarantees(Plan& plan, const Capacity& capacity);

// A table that all workers share, where each says how much of the spare memory it holds.
class SpareTable {
 public:
  SpareTable();
  SpareTable(const SpareTable&) = delete;
  SpareTable& operator=(const SpareTable&) = delete;
  ~SpareTable();

  // `gpus` are all that any tenant has.
  void Update(const std::vector<rm::GpuInfo>& gpus,
              const std::map<uint32_t, uint64_t>& spare_bytes);

  // A column for one worker, which is emptied when the result is destroyed. Null if none is left.
  std::unique_ptr<SpareMemory> Join();

 private:
  struct Shared;
  class Column;

  Shared* const shared_;  // Null if there is no memory for it.
  std::vector<bool> taken_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_CONFIG_GUARANTEES_H_
