#include "exporters/top/item.h"

#include <string_view>

#include "absl/strings/str_cat.h"

namespace gpukit::top {

std::string Item::Label() const {
  // Keeps the end, where a port or a node's number is, and leaves room for the index.
  constexpr size_t kHalf = 8;
  std::string host = machine->address;
  if (host.size() > 2 * kHalf + 1) host.replace(kHalf, host.size() - 2 * kHalf, "~");
  if (gpu == nullptr) return host;
  return absl::StrCat(host, host.empty() ? "" : "/", gpu->index);
}

std::string Item::Absence() const {
  const bool remote = !machine->address.empty();
  if (machine->state == Machine::State::kDown) return "DOWN: " + machine->problem;
  if (machine->state == Machine::State::kWaiting) return remote ? "connecting" : "reading";
  if (gpu == nullptr) return "No GPU was found; 'gpukit doctor' says why";
  return gpu->state == DeviceState::kActive ? "" : std::string(Name(gpu->state));
}

bool Item::broken() const {
  return machine->state == Machine::State::kDown ||
         (gpu != nullptr && gpu->state == DeviceState::kLost);
}

Trace Item::Past(Series series, int columns) const {
  return machine->history.Read(*gpu, series, window, columns);
}

std::vector<Item> Items(const Scene& scene, Window window) {
  std::vector<Item> items;
  for (const auto& machine : scene.machines) {
    if (machine->snapshot.gpus.empty()) items.push_back({machine.get(), nullptr, window});
    for (const Gpu& gpu : machine->snapshot.gpus) items.push_back({machine.get(), &gpu, window});
  }
  return items;
}

}  // namespace gpukit::top
