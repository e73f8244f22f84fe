#ifndef GPUKIT_EXPORTERS_CLI_GRID_H_
#define GPUKIT_EXPORTERS_CLI_GRID_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gpukit {

enum class Style : uint8_t { kPlain, kHeading, kDim, kGood, kWarning, kAlarm };

// `printable` with the escape sequences of `style`, if `color`.
std::string Paint(std::string_view printable, Style style, bool color);

// Text in aligned columns, within a width.
class Grid {
 public:
  struct Column {
    std::string title;
    bool right_aligned = false;
    int min_width = 0;  // If not 0, its text may be cut down to this when space is short.
  };

  struct Cell {
    std::string text;  // Raw bytes.
    Style style = Style::kPlain;
  };

  explicit Grid(std::vector<Column> columns) : columns_(std::move(columns)) {}

  void AddRow(std::vector<Cell> cells);

  // Columns that still do not fit continue in further blocks, each led by the first column.
  std::string Render(int width, bool color) const;

 private:
  std::string RenderBlock(const std::vector<size_t>& block, std::vector<int> widths, int width,
                          bool color) const;

  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_CLI_GRID_H_
