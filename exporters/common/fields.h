#ifndef GPUKIT_EXPORTERS_COMMON_FIELDS_H_
#define GPUKIT_EXPORTERS_COMMON_FIELDS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/wishes.h"
#include "policy/catalog.h"
#include "policy/snapshot.h"

namespace gpukit {

// What can be shown of a GPU besides its metrics.
enum class Attribute : uint8_t {
  kTime,
  kHost,
  kIndex,
  kId,
  kUuid,
  kVendor,
  kName,
  kDriver,
  kState,
  kProcesses,
  kHealth,
};

using Field = std::variant<Attribute, Metric>;

std::string_view Name(Field field);

// Raw bytes. The processes are "name (pid)", joined by "; ".
std::string AttributeText(Attribute attribute, const Snapshot& snapshot, const Gpu& gpu);

// The source of a fresh value, or else why there is none.
std::string Provenance(const Value& value);

// The choice made with --fields, in its order.
class Fields {
 public:
  // Everything.
  Fields();

  // Takes names in any letter case; repeats count once. A wrong name is an InvalidArgument that
  // gives the nearest right one.
  static absl::StatusOr<Fields> Parse(std::span<const std::string> names);

  bool chosen() const { return chosen_; }
  const std::vector<Field>& list() const { return list_; }
  bool Has(Field field) const;
  std::vector<Metric> metrics() const;

  // What has to be read for them.
  Wishes wishes() const;

  // The list, after `defaults` if it has no attribute that tells GPUs or samples apart.
  std::vector<Field> WithIdentity(std::vector<Field> defaults) const;

 private:
  bool chosen_ = false;
  std::vector<Field> list_;
};

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COMMON_FIELDS_H_
