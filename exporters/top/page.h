// A page of text in titled sections, set in as many columns as fit.

#ifndef GPUKIT_EXPORTERS_TOP_PAGE_H_
#define GPUKIT_EXPORTERS_TOP_PAGE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exporters/top/canvas.h"

namespace gpukit::top {

struct Line {
  enum class Kind : uint8_t {
    kValue,  // A label, a short `text` set flush right, and a note.
    kGauge,  // The same, with a gauge before the text.
    kProse,  // A label, if any, and a `text` that wraps.
  };

  Kind kind = Kind::kProse;
  std::string label;
  std::string text;
  std::string note;
  std::optional<double> share;
  Style style;  // Of the text.
};

struct Section {
  std::string title;
  std::vector<Line> lines;  // Without any, the section is left out.
};

// Starts at row `scroll`, which it brings into range. `column_width` is the least.
void DrawPage(const Canvas& canvas, std::span<const Section> sections, int column_width,
              int& scroll);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_PAGE_H_
