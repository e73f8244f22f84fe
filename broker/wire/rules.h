// What a guest must copy for each call. The broker derives it from the ABI table.

#ifndef GPUKIT_BROKER_WIRE_RULES_H_
#define GPUKIT_BROKER_WIRE_RULES_H_

#include <cstdint>
#include <vector>

#include "broker/wire/follow.h"  // IWYU pragma: export

namespace gpukit::broker {

struct Rules {
  std::vector<gpukit_call> calls;
  std::vector<gpukit_field> fields;

  // Whether the calls are sorted, and every field lies within each struct that has it. Follow
  // counts on that.
  bool Valid() const;

  RulesView view() const { return {calls, fields}; }
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_RULES_H_
