#include "exporters/common/fields.h"

#include <algorithm>
#include <cstddef>
#include <iterator>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exporters/common/format.h"
#include "platform/text.h"
#include "policy/health.h"

namespace gpukit {
namespace {

constexpr std::string_view kAttributeNames[] = {"time",  "host",      "index", "id",
                                                "uuid",  "vendor",    "name",  "driver",
                                                "state", "processes", "health"};
static_assert(std::size(kAttributeNames) == static_cast<size_t>(Attribute::kHealth) + 1);

}  // namespace

std::string_view Name(Field field) {
  if (const auto* metric = std::get_if<Metric>(&field)) return Info(*metric).name;
  return kAttributeNames[static_cast<size_t>(std::get<Attribute>(field))];
}

std::string AttributeText(Attribute attribute, const Snapshot& snapshot, const Gpu& gpu) {
  switch (attribute) {
    case Attribute::kTime:
      return FormatTime(snapshot.unix_ms);
    case Attribute::kHost:
      return snapshot.host;
    case Attribute::kIndex:
      return absl::StrCat(gpu.index);
    case Attribute::kId:
      return gpu.identity.id;
    case Attribute::kUuid:
      return gpu.identity.uuid;
    case Attribute::kVendor:
      return gpu.identity.vendor;
    case Attribute::kName:
      return gpu.identity.name;
    case Attribute::kDriver:
      return gpu.identity.driver;
    case Attribute::kState:
      return std::string(Name(gpu.state));
    case Attribute::kHealth:
      return std::string(Name(HealthOf(gpu).state));
    case Attribute::kProcesses:
      break;
  }
  return absl::StrJoin(gpu.processes, "; ", [](std::string* out, const Process& process) {
    absl::StrAppend(out, process.info.name, " (", process.info.pid, ")");
  });
}

std::string Provenance(const Value& value) {
  if (value.state == Freshness::kUnavailable) return value.reason;
  return absl::StrCat(Name(value.source), value.fresh() ? "" : " has no rate yet");
}

Fields::Fields() {
  for (size_t i = 0; i < static_cast<size_t>(Attribute::kHealth); ++i) {
    list_.emplace_back(static_cast<Attribute>(i));
  }
  for (const MetricInfo& info : AllMetrics()) list_.emplace_back(info.metric);
  list_.emplace_back(Attribute::kHealth);  // The columns before it keep their places in CSV.
}

absl::StatusOr<Fields> Fields::Parse(std::span<const std::string> names) {
  const Fields all;
  if (names.empty()) return all;
  std::vector<std::string> valid;
  valid.reserve(all.list_.size());
  for (const Field field : all.list_) valid.emplace_back(Name(field));

  Fields fields;
  fields.chosen_ = true;
  fields.list_.clear();
  for (const std::string& typed : names) {
    const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(typed));
    if (name.empty()) continue;
    const auto found = std::ranges::find(valid, name);
    if (found == valid.end()) {
      return absl::InvalidArgumentError(absl::StrCat("--fields: no field is called '", typed,
                                                     "'; did you mean '", NearestName(name, valid),
                                                     "'?"));
    }
    const Field field = all.list_[found - valid.begin()];
    if (!fields.Has(field)) fields.list_.push_back(field);
  }
  if (fields.list_.empty()) {
    return absl::InvalidArgumentError("--fields names no field; --help lists them");
  }
  return fields;
}

bool Fields::Has(Field field) const { return std::ranges::count(list_, field) > 0; }

std::vector<Metric> Fields::metrics() const {
  std::vector<Metric> metrics;
  for (const Field field : list_) {
    if (const auto* metric = std::get_if<Metric>(&field)) metrics.push_back(*metric);
  }
  return metrics;
}

Wishes Fields::wishes() const {
  const bool all = !chosen_ || Has(Attribute::kHealth);
  return {all ? std::nullopt : std::optional(metrics()), Has(Attribute::kProcesses)};
}

std::vector<Field> Fields::WithIdentity(std::vector<Field> defaults) const {
  const auto identifies = [](Field field) {
    return std::holds_alternative<Attribute>(field) &&
           std::get<Attribute>(field) < Attribute::kProcesses;
  };
  if (std::ranges::any_of(list_, identifies)) return list_;
  defaults.insert(defaults.end(), list_.begin(), list_.end());
  return defaults;
}

}  // namespace gpukit
