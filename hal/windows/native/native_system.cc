#include "hal/windows/native/native_system.h"

#include "hal/windows/native/calls.h"
#include "hal/windows/native/process_names.h"

namespace gpukit::windows {
namespace {

class NativeSystem : public System {
 public:
  absl::StatusOr<std::vector<DisplayDevice>> DisplayDevices() override {
    return native::DisplayDevices();
  }
  absl::StatusOr<std::vector<WmiRow>> QueryWmi(const std::string& class_name,
                                               std::span<const char* const> properties) override {
    return native::QueryWmi(class_name, properties);
  }
  std::optional<RegistryValue> ReadRegistry(const std::string& key, const char* name) override {
    return native::ReadRegistry(key, name);
  }
  std::vector<std::string> RegistrySubkeys(const std::string& key) override {
    return native::RegistrySubkeys(key);
  }
  absl::StatusOr<std::unique_ptr<CounterQuery>> OpenCounters(
      std::span<const char* const> paths) override {
    return native::OpenCounters(paths);
  }
  absl::StatusOr<KernelAdapter> DescribeLuid(uint64_t luid) override {
    return native::DescribeLuid(luid);
  }
  std::string ProcessName(uint32_t pid) override { return process_names_.Find(pid); }

 private:
  native::ProcessNames process_names_;
};

}  // namespace

std::shared_ptr<System> MakeNativeSystem() { return std::make_shared<NativeSystem>(); }

}  // namespace gpukit::windows
