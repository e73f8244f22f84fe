#include "policy/snapshot.h"

namespace gpukit {

std::string_view Name(Freshness freshness) {
  constexpr std::string_view kNames[] = {"unavailable", "seeded", "fresh"};
  return kNames[static_cast<size_t>(freshness)];
}

std::string_view Name(DeviceState state) {
  constexpr std::string_view kNames[] = {"active", "lost", "suspended"};
  return kNames[static_cast<size_t>(state)];
}

std::string_view Name(BackendStatus::State state) {
  constexpr std::string_view kNames[] = {"ok", "absent", "failed"};
  return kNames[static_cast<size_t>(state)];
}

}  // namespace gpukit
