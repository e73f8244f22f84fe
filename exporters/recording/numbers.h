// The numbers of a GPU that a Change can alter one by one. docs/reference/files.md is the
// reference, and nothing here may change once it is released.

#ifndef GPUKIT_EXPORTERS_RECORDING_NUMBERS_H_
#define GPUKIT_EXPORTERS_RECORDING_NUMBERS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "policy/snapshot.h"

namespace gpukit::recording {

// One of a GPU's numbers, and where the Gpu holds it. A number of a metric or a source that only a
// later release knows has no place.
struct Number {
  double value = 0;
  std::variant<std::monostate, double*, uint64_t*, int64_t*> place;

  // False, and nothing is changed, for a number that the place cannot hold.
  bool Set(double number);
};
using Numbers = std::vector<Number>;

// The numbers of `gpu`, in the order in which Encode stores them.
Numbers NumbersOf(Gpu& gpu);

// The numbers of each GPU of `payload`. `decoded` is what Decode made of them.
std::vector<Numbers> StoredNumbers(const std::string& payload, std::span<Gpu* const> decoded);

// A new value, as a whole number of units from the old one. Forms 1 to 7 name the unit.
struct Step {
  uint32_t form = 0;
  int64_t units = 0;
};
inline constexpr uint32_t kForms = 8;

// Nullopt if no step leads exactly to `to`.
std::optional<Step> FindStep(double from, double to);

// Nullopt if the step is too large to be exact.
std::optional<double> TakeStep(double from, Step step);

// Drops the digits of rates that are noise, and that would be most of a recording.
void RoundNumbers(Snapshot& snapshot);

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_NUMBERS_H_
