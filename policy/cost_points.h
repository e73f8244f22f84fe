#ifndef GPUKIT_POLICY_COST_POINTS_H_
#define GPUKIT_POLICY_COST_POINTS_H_

#include <cstdint>
#include <map>
#include <vector>

#include "policy/cost.h"
#include "policy/snapshot.h"

namespace gpukit {

// One GPU's samples, in ever fewer and wider points as their time grows.
class GpuPoints {
 public:
  static constexpr int64_t kMostPoints = 600;

  void Add(const Gpu& gpu, int64_t unix_ms, bool after_gap);
  std::vector<Point> Finish() const;

 private:
  void Put(const Point& point);

  int shift_ = 0;  // A point's key is its time, shifted right by this.
  std::map<int64_t, Point> points_;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_COST_POINTS_H_
