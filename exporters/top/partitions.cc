#include "exporters/top/partitions.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exporters/top/history.h"
#include "exporters/top/slicer.h"
#include "exporters/top/spelling.h"
#include "policy/owners.h"
#include "policy/snapshot.h"

namespace gpukit::top {
namespace {

constexpr int kTitleRows = kFewestPartitionRows - 1;
constexpr int kMemoryCells = 13;

struct Row {
  std::string label;
  const Gpu* gpu;
  const Partition* partition;
};

std::vector<Row> Rows(std::span<const Item> items) {
  std::vector<Row> rows;
  for (const Item& item : items) {
    if (item.gpu == nullptr) continue;
    for (const Partition& partition : item.gpu->partitions) {
      rows.push_back({absl::StrCat(item.Label(), ":", partition.id), item.gpu, &partition});
    }
  }
  return rows;
}

// Who holds it, and who runs in it.
std::string Users(const Row& row) {
  std::set<std::string> names;
  const auto add = [&](const std::string& first, const std::string& second) {
    if (!first.empty() || !second.empty()) names.insert(first.empty() ? second : first);
  };
  if (row.gpu->allocations) {
    for (const Allocation& held : *row.gpu->allocations) {
      if (held.partition == row.partition->id) add(NameOf(held.workload), UserOf(held));
    }
  }
  for (const Process& process : row.gpu->processes) {
    if (process.partition == row.partition->id) {
      add(NameOf(WorkloadOf(process.info)),
          process.info.name.empty() ? absl::StrCat(process.info.pid) : process.info.name);
    }
  }
  return absl::StrJoin(names, ", ");
}

std::optional<double> Number(std::optional<uint64_t> bytes) {
  return bytes ? std::optional(static_cast<double>(*bytes)) : std::nullopt;
}

}  // namespace

int PartitionRows(std::span<const Item> items) {
  const int count = static_cast<int>(Rows(items).size());
  return count == 0 ? 0 : count + kTitleRows;
}

void DrawPartitions(const Canvas& canvas, std::span<const Item> items, int& scroll) {
  const std::vector<Row> rows = Rows(items);
  const int count = static_cast<int>(rows.size());
  const int shown = std::clamp(canvas.height() - kTitleRows, 0, count);
  scroll = std::clamp(scroll, 0, count - shown);
  int label = 3;
  int name = 4;
  for (int y = 0; y < shown; ++y) {
    label = std::max(label, std::min(Cells(rows[scroll + y].label), canvas.width() / 3));
    name = std::max(name, std::min(Cells(rows[scroll + y].partition->name), canvas.width() / 4));
  }
  const int gauge = canvas.width() / 8;

  const Canvas title = canvas.Row(0);
  title.Fill(title.Pick("─", "-"), kFaint);
  const std::string range =
      shown < count ? absl::StrCat(scroll + 1, "-", scroll + shown, " of ", count, " (i) ")
                    : absl::StrCat(count, " ");
  title.Text(title.Text(1, " Partitions ", kBold), range, kFaint);
  Slicer heads(canvas.Row(1));
  heads.Right(label, "GPU", kFaint);
  heads.Take(name + 1).Text(1, "NAME", kFaint);
  heads.Right(gauge + 1 + kMemoryCells, "MEMORY", kFaint);
  heads.Rest().Text(1, "USED BY", kFaint);

  for (int y = 0; y < shown; ++y) {
    const Row& row = rows[scroll + y];
    const Level memory = {.value = Number(row.partition->memory_used_bytes),
                          .full = Number(row.partition->memory_total_bytes)};
    Slicer cells(canvas.Row(kTitleRows + y));
    cells.Right(label, row.label, kHeading);
    cells.Take(name + 1).Text(1, row.partition->name);
    cells.Take(gauge).Gauge(memory.share(), ToneOf(Series::kMemory));
    cells.Right(kMemoryCells, SpellMemory(memory.value, memory.full));
    cells.Rest().Text(1, Users(row));
  }
}

}  // namespace gpukit::top
