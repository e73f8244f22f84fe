// All that gpukit asks of Windows. native/ implements it and decides nothing; everything above it
// builds and is tested on Linux.

#ifndef GPUKIT_HAL_WINDOWS_SYSTEM_H_
#define GPUKIT_HAL_WINDOWS_SYSTEM_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit::windows {

struct DisplayDevice {
  std::string pnp_id;         // "PCI\VEN_10DE&DEV_1402&SUBSYS_36C31458&REV_A1\4&1286464&0&0008".
  uint32_t problem_code = 0;  // As Device Manager shows it; 0 is none.
};

// By property; null ones are left out. COM hands over CIM's uint32 as a signed number.
using WmiRow = std::map<std::string, std::variant<std::string, int32_t>>;

struct RegistryValue {
  enum class Type : uint8_t { kText, kBytes };  // REG_DWORD and REG_QWORD are little-endian bytes.

  Type type = Type::kText;
  std::string data;
};

// What the graphics kernel knows about an adapter.
struct KernelAdapter {
  uint32_t type_flags = 0;    // D3DKMT_ADAPTERTYPE.
  uint32_t bus = UINT32_MAX;  // All ones where there is no PCI address.
  uint32_t device = UINT32_MAX;
  uint32_t function = UINT32_MAX;
  uint32_t vendor_id = 0;  // Both are 0 if unknown.
  uint32_t device_id = 0;
};

// One instance of a performance counter: PDH_RAW_COUNTER_ITEM.
struct RawCounter {
  std::string instance;
  int64_t first_value = 0;
  int64_t second_value = 0;
};

// Not thread-safe.
class CounterQuery {
 public:
  virtual ~CounterQuery() = default;

  // Samples all the counters at once. Gives the valid instances of each, in the order of the paths.
  virtual absl::StatusOr<std::vector<std::vector<RawCounter>>> Collect() = 0;
};

// Thread-safe. Text is UTF-8. Any call may block.
class System {
 public:
  virtual ~System() = default;

  // The devices of the display class that are present now. Cheap.
  virtual absl::StatusOr<std::vector<DisplayDevice>> DisplayDevices() = 0;

  // Slow: it may have to start a service.
  virtual absl::StatusOr<std::vector<WmiRow>> QueryWmi(const std::string& class_name,
                                                       std::span<const char* const> properties) = 0;

  // Keys are below HKEY_LOCAL_MACHINE, and in any letter case.
  virtual std::optional<RegistryValue> ReadRegistry(const std::string& key, const char* name) = 0;
  virtual std::vector<std::string> RegistrySubkeys(const std::string& key) = 0;

  // Paths are in English, whatever the machine's language. NotFound if one does not exist.
  virtual absl::StatusOr<std::unique_ptr<CounterQuery>> OpenCounters(
      std::span<const char* const> paths) = 0;

  virtual absl::StatusOr<KernelAdapter> DescribeLuid(uint64_t luid) = 0;

  // The file name of the program; empty if the process is gone.
  virtual std::string ProcessName(uint32_t pid) = 0;
};

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_SYSTEM_H_
