#ifndef GPUKIT_POLICY_COST_OWNERS_H_
#define GPUKIT_POLICY_COST_OWNERS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/cost.h"
#include "policy/snapshot.h"

namespace gpukit {

// The costs of users, or of jobs.
class OwnerList {
 public:
  static constexpr size_t kMostOwners = 10'000;

  // The entry stays where it is for as long as the list does.
  OwnerCost& Find(const std::string& name);

  // Those that have held any time, the most first. `name` is the field that gets each one's name.
  std::vector<OwnerCost> Sorted(std::string OwnerCost::* name) const;

 private:
  std::map<std::string, OwnerCost> by_name_;
  OwnerCost others_ = {.others = true};
};

// Puts the time of one GPU down to those who hold it: by an allocation, or by a process.
class GpuHolders {
 public:
  struct Interval {
    int64_t from_ms;
    int64_t to_ms;
    std::optional<double> joules;
  };

  // Every call must be given the same lists.
  void Charge(const Gpu& gpu, const Interval& interval, OwnerList& users, OwnerList& jobs);

 private:
  struct Holder {
    std::string job;
    std::string user;
    std::string partition;
    std::vector<size_t> allocations;  // Places in the GPU's lists.
    std::vector<size_t> processes;
    double share = 0;
    OwnerCost* user_cost = nullptr;
    OwnerCost* job_cost = nullptr;  // Null for a user's plain processes.
  };

  bool SameAsBefore(const Gpu& gpu) const;
  void FindHolders(const Gpu& gpu);
  void ShareOut(const Gpu& gpu);
  std::optional<bool> Wastes(const Gpu& gpu, const Holder& holder) const;

  // Holders are found again only when these change, which is seldom.
  std::vector<ProcessInfo> processes_;
  std::vector<std::string> process_partitions_;
  std::optional<std::vector<Allocation>> allocations_;
  std::vector<Holder> holders_;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_COST_OWNERS_H_
