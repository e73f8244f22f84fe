// Windows, below hal/windows/system.h. Like the real one it knows only its own classes, properties
// and counter paths, gives only the properties selected, and takes registry keys in any case.

#ifndef GPUKIT_TESTS_MONITOR_WINDOWS_FAKE_SYSTEM_H_
#define GPUKIT_TESTS_MONITOR_WINDOWS_FAKE_SYSTEM_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/windows/system.h"

namespace gpukit::windows {

struct FakePc {
  // Takes what `wmic path Win32_VideoController get /format:list` prints. Each row is a device too.
  void AddWmiList(std::string_view text);
  // Takes what regedit exports.
  void AddRegistry(std::string_view text);

  std::vector<DisplayDevice> devices;
  std::vector<WmiRow> rows;
  std::map<std::string, std::map<std::string, RegistryValue>> registry;  // Names in lower case.
  // By path, then instance; the time of a timer is `now_ticks`.
  std::map<std::string, std::multimap<std::string, int64_t>> counters;
  int64_t now_ticks = 133'000'000'000'000'000;
  std::map<uint64_t, KernelAdapter> luids;
  std::map<uint32_t, std::string> processes;
  // Asked first by each call that can fail, with the method's name. May block.
  std::function<absl::Status(std::string_view method)> before;
};

class FakeSystem : public System {
 public:
  // Runs `change` between two calls.
  void Change(const std::function<void(FakePc&)>& change);
  int calls(const std::string& method);
  int open_queries();

  absl::StatusOr<std::vector<DisplayDevice>> DisplayDevices() override;
  absl::StatusOr<std::vector<WmiRow>> QueryWmi(const std::string& class_name,
                                               std::span<const char* const> properties) override;
  std::optional<RegistryValue> ReadRegistry(const std::string& key, const char* name) override;
  std::vector<std::string> RegistrySubkeys(const std::string& key) override;
  absl::StatusOr<std::unique_ptr<CounterQuery>> OpenCounters(
      std::span<const char* const> paths) override;
  absl::StatusOr<KernelAdapter> DescribeLuid(uint64_t luid) override;
  std::string ProcessName(uint32_t pid) override;

 private:
  class Query;

  absl::Status Enter(const std::string& method);

  std::mutex mutex_;
  FakePc pc_;
  std::map<std::string, int> calls_;
  int open_queries_ = 0;
};

}  // namespace gpukit::windows

#endif  // GPUKIT_TESTS_MONITOR_WINDOWS_FAKE_SYSTEM_H_
