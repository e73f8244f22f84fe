#include "exporters/cli/grid.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/str_cat.h"
#include "exporters/common/format.h"
#include "platform/text.h"

namespace gpukit {
namespace {

constexpr int kGap = 2;

}  // namespace

std::string Paint(std::string_view printable, Style style, bool color) {
  constexpr std::string_view kCodes[] = {"", "1", "2", "32", "33", "31"};
  if (!color || style == Style::kPlain) return std::string(printable);
  return absl::StrCat("\x1b[", kCodes[static_cast<size_t>(style)], "m", printable, "\x1b[0m");
}

void Grid::AddRow(std::vector<Cell> cells) {
  for (Cell& cell : cells) {
    cell.text = Printable(cell.text);
    if (cell.text.empty()) cell = {"-", Style::kDim};
  }
  rows_.push_back(std::move(cells));
}

std::string Grid::RenderBlock(const std::vector<size_t>& block, std::vector<int> widths, int width,
                              bool color) const {
  int excess = -kGap - width;
  for (const size_t c : block) excess += widths[c] + kGap;
  // The column with the most to spare gives up one cell at a time.
  const auto spare = [&](size_t c) {
    return columns_[c].min_width == 0 ? 0 : widths[c] - columns_[c].min_width;
  };
  for (; excess > 0; --excess) {
    const size_t widest = *std::ranges::max_element(block, {}, spare);
    if (spare(widest) <= 0) break;
    --widths[widest];
  }

  std::string out;
  const auto add_line = [&](const auto& cell_at) {
    for (const size_t c : block) {
      const Cell cell = cell_at(c);
      const std::string text = Truncate(cell.text, widths[c]);
      const std::string padding(widths[c] - DisplayWidth(text), ' ');
      if (c != block.front()) out.append(kGap, ' ');
      if (columns_[c].right_aligned) out += padding;
      out += Paint(text, cell.style, color);
      if (!columns_[c].right_aligned && c != block.back()) out += padding;
    }
    out += '\n';
  };
  add_line([&](size_t c) { return Cell{columns_[c].title, Style::kHeading}; });
  for (const std::vector<Cell>& row : rows_) add_line([&](size_t c) { return row[c]; });
  return out;
}

std::string Grid::Render(int width, bool color) const {
  std::vector<int> widths;
  for (size_t c = 0; c < columns_.size(); ++c) {
    widths.push_back(DisplayWidth(columns_[c].title));
    for (const auto& row : rows_) widths[c] = std::max(widths[c], DisplayWidth(row[c].text));
  }
  const auto least = [&](size_t c) {
    return columns_[c].min_width == 0 ? widths[c] : std::min(widths[c], columns_[c].min_width);
  };

  std::string out;
  std::vector<size_t> block = {0};
  int used = least(0);
  for (size_t c = 1; c < columns_.size(); ++c) {
    if (block.size() > 1 && used + kGap + least(c) > width) {
      absl::StrAppend(&out, RenderBlock(block, widths, width, color), "\n");
      block = {0};
      used = least(0);
    }
    block.push_back(c);
    used += kGap + least(c);
  }
  return out + RenderBlock(block, widths, width, color);
}

}  // namespace gpukit
