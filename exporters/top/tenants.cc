#include "exporters/top/tenants.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "exporters/common/tenants.h"

namespace gpukit::top {
namespace {

constexpr int kTitleRows = 2;

using Row = std::vector<std::string>;

// The first column is flush left, and gives way if the others need the room.
void DrawCells(const Canvas& canvas, const Row& cells, const std::vector<int>& widths,
               Style style) {
  const int others = std::accumulate(widths.begin() + 1, widths.end(), 0);
  int edge = std::clamp(canvas.width() - others - 1, 6, std::max(widths.front(), 6));
  canvas.Columns(0, edge).Text(1, cells.front(), style);
  for (size_t i = 1; i < cells.size(); ++i) canvas.TextBefore(edge += widths[i], cells[i], style);
}

TextTable Joined(const Scene& scene, TextTable (*rows_of)(std::span<const Tenant>)) {
  TextTable all = rows_of({});
  for (const auto& machine : scene.machines) {
    TextTable own = rows_of(machine->snapshot.tenants);
    if (own.titles.size() > all.titles.size()) all.titles = own.titles;
    for (Row& row : own.rows) {
      if (scene.machines.size() > 1) row.front() += "@" + machine->snapshot.host;
      all.rows.push_back(std::move(row));
    }
  }
  return all;
}

std::vector<int> Widths(const TextTable& table) {
  constexpr size_t kWidest = 30;
  std::vector<int> widths(table.titles.size());
  const auto widen = [&](const Row& row) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], static_cast<int>(std::min(row[i].size(), kWidest)) + 2);
    }
  };
  widen(table.titles);
  std::ranges::for_each(table.rows, widen);
  return widths;
}

int Lines(const TextTable& tenants, const TextTable& jobs) {
  return static_cast<int>(tenants.rows.size() + jobs.rows.size()) + (jobs.rows.empty() ? 0 : 1);
}

}  // namespace

int TenantRows(const Scene& scene) {
  const int count = Lines(Joined(scene, gpukit::TenantRows), Joined(scene, JobRows));
  return count == 0 ? 0 : count + kTitleRows;
}

void DrawTenants(const Canvas& canvas, const Scene& scene, int& scroll) {
  const TextTable tenants = Joined(scene, gpukit::TenantRows);
  const TextTable jobs = Joined(scene, JobRows);
  const std::vector<int> tenant_widths = Widths(tenants);
  const std::vector<int> job_widths = Widths(jobs);
  const int count = Lines(tenants, jobs);
  const int room = canvas.height() - kTitleRows;
  scroll = std::clamp(scroll, 0, std::max(count - room, 0));

  size_t total = 0;
  std::string trouble;
  for (const auto& machine : scene.machines) {
    total += machine->snapshot.tenants.size();
    for (const Tenant& tenant : machine->snapshot.tenants) {
      if (!tenant.problem.empty()) trouble += "; " + tenant.name + ": " + tenant.problem;
    }
  }
  const Canvas title = canvas.Row(0);
  title.Fill(title.Pick("─", "-"), kFaint);
  const std::string more = count > room ? "; t shows all" : "";
  title.Text(title.Text(1, " Tenants ", kBold), std::to_string(total) + more + trouble + " ",
             kFaint);
  DrawCells(canvas.Row(1), tenants.titles, tenant_widths, kFaint);
  for (int i = 0; i < room && scroll + i < count; ++i) {
    const Canvas row = canvas.Row(kTitleRows + i);
    const int job = scroll + i - static_cast<int>(tenants.rows.size()) - 1;
    if (job < -1) {
      DrawCells(row, tenants.rows[scroll + i], tenant_widths, {});
    } else {
      DrawCells(row, job < 0 ? jobs.titles : jobs.rows[job], job_widths,
                job < 0 ? kFaint : Style());
    }
  }
}

}  // namespace gpukit::top
