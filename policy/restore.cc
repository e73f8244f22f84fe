#include "policy/restore.h"

#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "policy/catalog.h"

namespace gpukit {
namespace {

// Wider than any metric's bounds, which may differ between releases. NaN fails.
bool Plausible(double number) { return std::abs(number) < 1e18; }

std::string UnknownSource(std::string_view source) {
  return absl::StrCat("the source '", source.substr(0, 64), "' needs a later gpukit");
}

}  // namespace

Value RestoreValue(std::optional<double> number, std::string_view source) {
  const std::optional<Source> known = FindSource(source);
  if (!known) return Value::Unavailable(UnknownSource(source));
  if (!number) return Value::Seeded(*known);
  return Plausible(*number) ? Value::Fresh(*number, *known) : Value::Unavailable("absurd value");
}

void RestoreProcess(Process process, std::string_view source, Gpu& gpu) {
  const std::optional<Source> known = FindSource(source);
  if (!known) {
    gpu.processes_reason = UnknownSource(source);
    return;
  }
  process.source = *known;
  if (!Plausible(process.utilization_percent.value_or(0))) process.utilization_percent.reset();
  std::erase_if(process.engines, [](const auto& engine) { return !Plausible(engine.second); });
  gpu.processes.push_back(std::move(process));
}

DeviceState RestoreDeviceState(std::string_view name) {
  for (const DeviceState state : {DeviceState::kActive, DeviceState::kSuspended}) {
    if (name == Name(state)) return state;
  }
  return DeviceState::kLost;
}

BackendStatus::State RestoreBackendState(std::string_view name) {
  using State = BackendStatus::State;
  for (const State state : {State::kOk, State::kAbsent}) {
    if (name == Name(state)) return state;
  }
  return State::kFailed;
}

bool HasSoundIndexes(const Snapshot& snapshot) {
  int previous = -1;
  for (const Gpu& gpu : snapshot.gpus) {
    if (gpu.index <= std::exchange(previous, gpu.index)) return false;
  }
  return true;
}

}  // namespace gpukit
