#ifndef GPUKIT_EXPORTERS_TOP_PARTITIONS_H_
#define GPUKIT_EXPORTERS_TOP_PARTITIONS_H_

#include <span>

#include "exporters/top/canvas.h"
#include "exporters/top/item.h"

namespace gpukit::top {

// The titles, and one partition.
inline constexpr int kFewestPartitionRows = 3;

// The rows that DrawPartitions needs to show all; 0 if there is no partition.
int PartitionRows(std::span<const Item> items);

// A row for each, from number `scroll` on, which it brings into range.
void DrawPartitions(const Canvas& canvas, std::span<const Item> items, int& scroll);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_PARTITIONS_H_
