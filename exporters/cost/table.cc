#include "exporters/cost/table.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "exporters/cli/grid.h"
#include "exporters/common/format.h"
#include "exporters/cost/sheets.h"
#include "platform/text.h"

namespace gpukit {
namespace {

constexpr size_t kMostRows = 40;

std::string Render(Sheet sheet, int width, bool color) {
  for (Grid::Column& column : sheet.columns) absl::AsciiStrToUpper(&column.title);
  Grid grid(std::move(sheet.columns));
  for (std::vector<Grid::Cell>& row : sheet.rows) grid.AddRow(std::move(row));
  return grid.Render(width, color);
}

}  // namespace

std::string CostToTable(const Cost& cost, int width, bool color) {
  const auto paragraph = [&](const std::string& text) {
    return Wrap("", Printable(text), 2, width);
  };
  std::string out = cost.demo ? "Demo: these GPUs are made up.\n\n" : "";
  out += paragraph(Heading(cost));
  if (cost.energy_joules) absl::StrAppend(&out, "Energy: ", TotalEnergy(cost), "\n");

  std::vector<Sheet> sheets = {GpuSheet(cost), ProgramSheet(cost), UserSheet(cost), JobSheet(cost),
                               EventSheet(cost)};
  std::vector<std::string> notes = Notes(cost);
  if (std::string note = PartialNote(sheets); !note.empty()) notes.insert(notes.begin(), note);
  for (Sheet& sheet : sheets) {
    const size_t rows = sheet.rows.size();
    if (rows == 0) continue;
    const bool gpus = &sheet == &sheets.front();
    const bool cut = !gpus && rows > kMostRows;
    if (cut) sheet.rows.resize(kMostRows);
    absl::StrAppend(&out, "\n", gpus ? "" : sheet.title + ":\n");
    out += Render(std::move(sheet), width, color);
    if (cut) absl::StrAppend(&out, "... and ", rows - kMostRows, " more, in the other formats\n");
  }
  if (!notes.empty()) out += "\n";
  for (const std::string& note : notes) out += paragraph(note);
  return out;
}

}  // namespace gpukit
