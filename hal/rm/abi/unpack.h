// Reads the JSON that tools/abi/emit.py writes.

#ifndef GPUKIT_HAL_RM_ABI_UNPACK_H_
#define GPUKIT_HAL_RM_ABI_UNPACK_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/rm/abi/abi.h"

struct yyjson_doc;
struct yyjson_val;

namespace gpukit::rm {

// The tables of some releases. The text may be anything: in a table that Unpack returns, every
// field lies within its struct. Not thread-safe.
class Tables {
 public:
  struct Release {
    std::string_view version;
    uint64_t table = 0;  // The same for releases whose tables are equal.
  };

  static absl::StatusOr<std::unique_ptr<Tables>> Parse(std::string_view text);

  const std::vector<Release>& releases() const { return releases_; }

  // The result lives as long as this.
  absl::StatusOr<const Abi*> Unpack(const Release& release);

 private:
  Tables() = default;

  void Require(bool holds, std::string_view what);
  uint64_t Number(yyjson_val* value, uint64_t most, uint64_t otherwise);
  uint32_t Word(yyjson_val* object, const char* key, uint32_t otherwise = 0);
  std::string_view Text(yyjson_val* value);
  yyjson_val* Row(const std::vector<yyjson_val*>& rows, yyjson_val* index);
  Field ReadField(yyjson_val* row, uint32_t struct_size, int depth);
  const Layout* ReadLayout(yyjson_val* index, int depth);
  Call ReadCall(yyjson_val* row);

  std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> document_{nullptr, nullptr};
  std::vector<yyjson_val*> table_rows_, call_rows_, layout_rows_;
  std::vector<Release> releases_;
  std::vector<uint32_t> holes_;
  std::string error_;

  std::deque<std::vector<Field>> fields_;
  std::map<yyjson_val*, Layout> layouts_;
  std::map<uint64_t, std::vector<Call>> tables_;
  std::map<std::string_view, Abi> unpacked_;
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_ABI_UNPACK_H_
