#include "policy/match.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace gpukit {
namespace {

using Groups = std::map<std::string, ReportGroup>;

bool OnlySupplements(const ReportGroup& group) {
  return std::ranges::all_of(group, &DeviceReport::supplement);
}

void JoinByUuid(const DeviceReport* report, Groups& groups) {
  const std::string& uuid = report->identity.uuid;
  const auto has_uuid = [&](const DeviceReport* other) { return other->identity.uuid == uuid; };
  const auto found = std::ranges::find_if(
      groups, [&](const auto& entry) { return std::ranges::any_of(entry.second, has_uuid); });
  (found == groups.end() ? groups[uuid] : found->second).push_back(report);
}

// `unplaced` share a source and a vendor.
void JoinByOrdinal(ReportGroup unplaced, Groups& groups) {
  const DeviceReport& first = *unplaced.front();
  const auto same_source = [&](const DeviceReport* other) { return other->source == first.source; };
  const auto placed_peer = [&](const DeviceReport* other) {
    return other->identity.vendor == first.identity.vendor && !other->ordinal;
  };
  std::vector<ReportGroup*> open;
  for (auto& [id, group] : groups) {
    if (std::ranges::any_of(group, placed_peer) && std::ranges::none_of(group, same_source)) {
      open.push_back(&group);
    }
  }
  std::ranges::sort(unplaced, {}, &DeviceReport::ordinal);
  for (size_t i = 0; i < unplaced.size(); ++i) {
    ReportGroup& home =
        open.size() == unplaced.size() ? *open[i] : groups[unplaced[i]->identity.id];
    home.push_back(unplaced[i]);
  }
}

// Supplements that were sent to the stand-in id of an unplaced GPU follow it.
void FollowStandInIds(Groups& groups) {
  for (auto& [id, group] : groups) {
    for (const DeviceReport* report : ReportGroup(group)) {
      if (!report->ordinal || report->identity.id == id) continue;
      const auto strays = groups.find(report->identity.id);
      if (strays == groups.end()) continue;
      group.insert(group.end(), strays->second.begin(), strays->second.end());
      strays->second.clear();
    }
  }
}

}  // namespace

Groups GroupByGpu(std::span<const DeviceReport> reports) {
  Groups groups;
  ReportGroup only_uuid;
  std::map<std::pair<Source, std::string>, ReportGroup> unplaced;
  for (const DeviceReport& report : reports) {
    if (report.ordinal) {
      unplaced[{report.source, report.identity.vendor}].push_back(&report);
    } else if (!report.identity.id.empty()) {
      groups[report.identity.id].push_back(&report);
    } else if (!report.identity.uuid.empty()) {
      only_uuid.push_back(&report);
    }
  }
  for (const DeviceReport* report : only_uuid) JoinByUuid(report, groups);
  for (auto& [kind, group] : unplaced) JoinByOrdinal(std::move(group), groups);
  if (!unplaced.empty()) FollowStandInIds(groups);

  std::erase_if(groups, [](const auto& entry) { return OnlySupplements(entry.second); });
  for (auto& [id, group] : groups) std::ranges::stable_sort(group, {}, &DeviceReport::source);
  return groups;
}

}  // namespace gpukit
