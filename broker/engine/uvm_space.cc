#include "broker/engine/uvm_space.h"

#include <cstdint>
#include <iterator>
#include <utility>

namespace gpukit::broker {

void UvmRange::Cut(const Uuid& gpu, uint64_t from, uint64_t to) {
  auto next = pieces.lower_bound({gpu, from});
  if (next != pieces.begin() && std::prev(next)->first.first == gpu) --next;
  while (next != pieces.end() && next->first < std::pair(gpu, to)) {
    const auto current = next++;
    Piece& piece = current->second;
    if (piece.end <= from) continue;
    if (piece.end > to) pieces.emplace(std::pair(gpu, to), piece);
    if (current->first.second < from) {
      piece.end = from;
    } else {
      pieces.erase(current);
    }
  }
}

UvmRange* UvmSpace::Find(uint64_t base, uint64_t length) {
  const auto after = ranges.upper_bound(base);
  if (after == ranges.begin()) return nullptr;
  auto& [start, range] = *std::prev(after);
  return base - start < range.length && length <= range.length - (base - start) ? &range : nullptr;
}

}  // namespace gpukit::broker
