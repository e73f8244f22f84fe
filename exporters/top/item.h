#ifndef GPUKIT_EXPORTERS_TOP_ITEM_H_
#define GPUKIT_EXPORTERS_TOP_ITEM_H_

#include <string>
#include <vector>

#include "exporters/top/scene.h"
#include "policy/snapshot.h"

namespace gpukit::top {

// One GPU, or a machine that has none to show. Points into a Scene.
struct Item {
  const Machine* machine;
  const Gpu* gpu;  // May be null.
  Window window{};

  // "0", or "node1/0" on another machine.
  std::string Label() const;

  // Why there are no values, such as "suspended"; empty if there may be some.
  std::string Absence() const;
  bool broken() const;

  // Needs a GPU.
  Trace Past(Series series, int columns) const;
};

// Never empty.
std::vector<Item> Items(const Scene& scene, Window window);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_ITEM_H_
