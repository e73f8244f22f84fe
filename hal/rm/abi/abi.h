// The ABI table: the calls that a tenant may make, and their layouts in each driver version.
// Everything here is constant and thread-safe. ForVersion unpacks a table once, and no look-up
// in it allocates. docs/design/abi.md says how it is made.

#ifndef GPUKIT_HAL_RM_ABI_ABI_H_
#define GPUKIT_HAL_RM_ABI_ABI_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit::rm {

struct Layout;

// What a field holds that means something else outside the caller's process or tenant.
enum class Role : uint8_t {
  kData,
  kClient,          // A client's handle.
  kObject,          // An object's handle, within a client.
  kPointer,         // The address of a further buffer of the caller's.
  kAddress,         // Any other CPU address or kernel cookie.
  kDescriptor,      // An open NVIDIA file.
  kGpuId,           // GpuInfo::gpu_id.
  kGpuUuid,         // 16 bytes.
  kDeviceInstance,  // RM's index of a GPU.
  kProcessId,
  kBounded,  // A count, index or mask that reaches into an array of the same struct.
};

enum class Direction : uint8_t { kIn, kOut, kInOut };

inline constexpr uint32_t kNoOffset = UINT32_MAX;

// A scalar, or an array of them. Nested structs and unions are flattened. An array within an array
// is one element of plain data, or has a field for each outer index: "pBoostGroups[3].gpuIds".
// Parameters that are a bare scalar have one field, "value". The direction of a kPointer is that of
// its buffer, and that of kData means nothing. Descriptors have 4 or 8 bytes.
struct Field {
  std::string_view name;  // NVIDIA's: "hClient", "data.AllocSize.size", "fbInfoList[].index".
  uint32_t offset = 0;
  uint32_t size = 0;  // Of one element.
  uint32_t count = 1;
  uint32_t stride = 0;
  Role role = Role::kData;
  Direction direction = Direction::kIn;

  // kObject: where this struct holds the handle of the object's client. kNoOffset is the client of
  // the call. For an array, it is the start of an array of clients with the same stride.
  uint32_t client_offset = kNoOffset;

  // kPointer: the buffer has `element_size` bytes times the 32-bit count at `length_offset`, or
  // times 1 with kNoOffset. `target` is the layout of an element, or null for plain bytes. With an
  // `element_size` of 0 the buffer is a class's or a control's parameters: see Call::selector.
  // An array may have a `length_offset` too: that of the field that says how many are in use.
  uint32_t element_size = 0;
  uint32_t length_offset = kNoOffset;
  bool squared = false;  // The buffer has the count's square of elements.
  const Layout* target = nullptr;

  // In a union: the field is there only while the 32-bit value at `when_offset` is `when_value`.
  uint32_t when_offset = kNoOffset;
  uint32_t when_value = 0;

  bool creates = false;  // kObject: the call makes this object, so the handle is new.
  bool depends = false;  // kObject: the object that the call makes cannot outlive this one.
  bool ignored = false;  // Callers leave anything here, so it is cleared and not checked.
  bool by_rule = false;  // kAddress: the call's rule puts another in its place.
  uint64_t limit = 0;    // kBounded: the largest value that stays within the array.
};

struct Layout {
  std::string_view name;  // NVIDIA's: "NVOS54_PARAMETERS".
  uint32_t size = 0;
  std::span<const Field> special;  // Every field whose role is not kData.
  std::span<const Field> data;     // The others.

  // Searches both lists by name. Null if there is none.
  const Field* Find(std::string_view field_name) const;
};

enum class CallKind : uint8_t { kEscape, kClass, kControl, kUvm };

struct Call {
  CallKind kind = CallKind::kEscape;
  uint32_t number = 0;
  std::string_view name;           // NVIDIA's: "NV_ESC_RM_ALLOC", "NV01_DEVICE_0".
  std::string_view rule;           // How the broker serves it: one of [rules] in allow.toml.
  const Layout* params = nullptr;  // Null if it takes none, or is `flat`.
  const Field* status = nullptr;   // Of an ioctl that answers with RM's status.
  bool repeats = false;  // The argument is an array of `params`, as long as its size says.
  bool flat = false;     // An undocumented control: plain bytes, as many as the caller says.

  // RM_ALLOC and RM_CONTROL: the 32-bit value at `selector_offset` is the number of a call of kind
  // `selector`, whose `params` the parameter pointer leads to.
  uint32_t selector_offset = kNoOffset;
  CallKind selector = CallKind::kEscape;

  // A `flat` row stands for every number n with (n & mask) == number that has no row of its own.
  uint32_t mask = UINT32_MAX;

  // A class that maps as a page of readings. Its `data` are the sections that a tenant may see, and
  // the other sections are `special`.
  const Layout* page = nullptr;

  // A size of `params` that NVIDIA's own libraries send, and that the driver refuses.
  uint32_t stale_size = 0;
};

// The table of one driver release.
class Abi {
 public:
  // The release's own table: built in, or else the file VERSION.json in $GPUKIT_ABI_DIR or
  // /etc/gpukit/abi. Failing that, from branch 570 on and without GPUKIT_ABI_EXACT, the table of
  // the branch's nearest earlier release. Otherwise a FailedPrecondition that says how to make one.
  static absl::StatusOr<const Abi*> ForVersion(std::string_view version);

  // The built-in releases, oldest first; and the first of those with each distinct table.
  static std::vector<std::string_view> Versions();
  static std::vector<std::string_view> DistinctVersions();

  // `holes` are the controls that no flat row stands for, in order.
  Abi(std::string_view version, std::span<const Call> calls, std::span<const uint32_t> holes)
      : version_(version), calls_(calls), holes_(holes) {}

  std::string_view version() const { return version_; }

  // A sentence for the user, if this table stands in for that of `driver_version`. Else empty.
  std::string StandInNote(std::string_view driver_version) const;

  // By kind, number and size. An escape with several forms has a row for each.
  std::span<const Call> calls() const { return calls_; }

  // These return null for a call that is not allowed.
  const Call* FindEscape(uint32_t number, uint32_t size) const;
  const Call* Find(CallKind kind, uint32_t number) const;
  const Call* Find(std::string_view name) const;

 private:
  std::string_view version_;
  std::span<const Call> calls_;
  std::span<const uint32_t> holes_;
};

// NVIDIA's name for a call, allowed or not, for logs and traces. Empty if it is unknown.
std::string_view CallName(CallKind kind, uint32_t number);

// Why a call is kept out of the table. Empty if nobody has judged it.
std::string_view WhyRefused(CallKind kind, uint32_t number);

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_ABI_ABI_H_
