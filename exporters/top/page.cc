#include "exporters/top/page.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "exporters/common/format.h"
#include "platform/text.h"

namespace gpukit::top {
namespace {

constexpr int kGap = 2;
constexpr int kWidestColumn = 78;
constexpr int kLongestLabel = 15;

// One row of the screen: a title, a blank, or a line or a part of it.
struct Row {
  std::string title;
  Line line;
  int indent = 0;
};

// Breaks at spaces, and inside a word only if it fits no row.
std::vector<std::string> Break(std::string_view text, int width) {
  constexpr size_t kMostBytes = 1024;
  std::vector<std::string> rows(1);
  const std::string printable = Printable(text.substr(0, kMostBytes));
  for (std::string_view word : absl::StrSplit(printable, ' ', absl::SkipEmpty())) {
    if (!rows.back().empty()) {
      const bool fits = DisplayWidth(rows.back()) + 1 + DisplayWidth(word) <= width;
      fits ? void(rows.back() += ' ') : void(rows.emplace_back());
    }
    while (DisplayWidth(word) > width) {
      size_t cut = width;
      while ((word[cut] & 0xc0) == 0x80) --cut;
      rows.back() = word.substr(0, cut);
      rows.emplace_back();
      word.remove_prefix(cut);
    }
    rows.back() += word;
  }
  return rows;
}

std::vector<Row> Set(const Section& section, int width) {
  constexpr size_t kMostRows = 500;
  int indent = 0;
  for (const Line& line : section.lines) {
    if (!line.label.empty())
      indent = std::max(indent, std::min(Cells(line.label), kLongestLabel) + 1);
  }
  std::vector<Row> rows = {{.title = section.title}};
  for (const Line& line : section.lines) {
    if (rows.size() >= kMostRows) {
      rows.push_back({.line = {.text = "(and more)", .style = kFaint}});
      break;
    }
    if (line.kind != Line::Kind::kProse) {
      rows.push_back({.line = line, .indent = indent});
      continue;
    }
    const int from = line.label.empty() ? 0 : indent + 1;
    std::string label = line.label;
    for (std::string& part : Break(line.text, std::max(width - from, 8))) {
      rows.push_back({.line = {.label = std::exchange(label, ""),
                               .text = std::move(part),
                               .style = line.style},
                      .indent = from});
    }
  }
  return rows;
}

// Fills columns in order without splitting a section, as evenly as that allows.
std::vector<std::vector<Row>> Flow(const std::vector<std::vector<Row>>& blocks, int count) {
  std::vector<size_t> places(blocks.size());
  for (size_t height = 1;; ++height) {
    int column = 0;
    size_t used = 0;
    for (size_t i = 0; i < blocks.size(); ++i) {
      if (used > 0 && used + blocks[i].size() > height) {
        ++column;
        used = 0;
      }
      used += blocks[i].size() + 1;
      places[i] = column;
    }
    if (column < count) break;
  }
  std::vector<std::vector<Row>> columns(count);
  for (size_t i = 0; i < blocks.size(); ++i) {
    std::vector<Row>& column = columns[places[i]];
    if (!column.empty()) column.emplace_back();
    column.insert(column.end(), blocks[i].begin(), blocks[i].end());
  }
  return columns;
}

void DrawRow(const Canvas& canvas, const Row& row) {
  if (!row.title.empty()) {
    canvas.Fill(canvas.Pick("─", "-"), kFaint);
    canvas.Text(0, row.title + " ", kHeading);
    return;
  }
  const Line& line = row.line;
  const bool prose = line.kind == Line::Kind::kProse;
  canvas.Columns(0, row.indent - 1).Text(0, line.label, prose ? kBold : Style());
  if (prose) {
    canvas.Text(row.indent, line.text, line.style);
    return;
  }
  const int end = std::min(canvas.width() - 12, 44);
  const int start = canvas.TextBefore(end, line.text, line.style);
  canvas.Text(end + 1, line.note, kFaint);
  if (line.kind == Line::Kind::kGauge) {
    canvas.Columns(row.indent, std::min(start, end - 4) - 1 - row.indent)
        .Gauge(line.share, Tone::kGreen);
  }
}

}  // namespace

void DrawPage(const Canvas& canvas, std::span<const Section> sections, int column_width,
              int& scroll) {
  const int usable = canvas.width() - 2;
  const int count = std::max((usable + kGap) / (column_width + kGap), 1);
  const int width = std::min((usable + kGap) / count - kGap, std::max(column_width, kWidestColumn));
  std::vector<std::vector<Row>> blocks;
  for (const Section& section : sections) {
    if (!section.lines.empty()) blocks.push_back(Set(section, width));
  }
  const std::vector<std::vector<Row>> columns = Flow(blocks, count);

  int length = 0;
  for (const auto& column : columns) length = std::max(length, static_cast<int>(column.size()));
  const bool scrolls = length > canvas.height();
  const int height = canvas.height() - (scrolls ? 1 : 0);
  scroll = std::clamp(scroll, 0, std::max(length - height, 0));
  for (int i = 0; i < count; ++i) {
    for (int y = 0; y < height && std::cmp_less(scroll + y, columns[i].size()); ++y) {
      DrawRow(canvas.Part(1 + i * (width + kGap), y, width, 1), columns[i][scroll + y]);
    }
  }
  if (scrolls) {
    canvas.Row(height).TextBefore(
        canvas.width() - 1, absl::StrCat("rows ", scroll + 1, "-", scroll + height, " of ", length),
        kFaint);
  }
}

}  // namespace gpukit::top
