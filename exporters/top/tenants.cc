#include "exporters/top/tenants.h"

#include <algorithm>
#include <string>
#include <vector>

#include "exporters/common/tenants.h"

namespace gpukit::top {
namespace {

constexpr int kTitleRows = 2;

void DrawCells(const Canvas& row, const std::vector<std::string>& cells, Style style) {
  const int count = static_cast<int>(cells.size());
  const int pitch = std::min(row.width() / count, 16);
  const int name_width = std::min(row.width() - pitch * (count - 1) - 1, 32);
  row.Columns(0, name_width).Text(1, cells.front(), style);
  for (int i = 1; i < count; ++i) row.TextBefore(name_width + i * pitch, cells[i], style);
}

}  // namespace

int TenantRows(const Scene& scene) {
  int count = 0;
  for (const auto& machine : scene.machines) {
    count += static_cast<int>(machine->snapshot.tenants.size());
  }
  return count == 0 ? 0 : count + kTitleRows;
}

void DrawTenants(const Canvas& canvas, const Scene& scene, int& scroll) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& machine : scene.machines) {
    for (const Tenant& tenant : machine->snapshot.tenants) {
      rows.push_back(TenantCells(tenant));
      if (scene.machines.size() > 1) rows.back().front() += "@" + machine->snapshot.host;
    }
  }
  const int count = static_cast<int>(rows.size());
  const int room = canvas.height() - kTitleRows;
  scroll = std::clamp(scroll, 0, std::max(count - room, 0));

  const Canvas title = canvas.Row(0);
  title.Fill(title.Pick("─", "-"), kFaint);
  const std::string more = count > room ? "; t shows all " : " ";
  title.Text(title.Text(1, " Tenants ", kBold), std::to_string(count) + more, kFaint);
  DrawCells(canvas.Row(1), TenantTitles(), kFaint);
  for (int i = 0; i < room && scroll + i < count; ++i) {
    DrawCells(canvas.Row(kTitleRows + i), rows[scroll + i], {});
  }
}

}  // namespace gpukit::top
