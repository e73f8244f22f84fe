#ifndef GPUKIT_EXPORTERS_TOP_SLICER_H_
#define GPUKIT_EXPORTERS_TOP_SLICER_H_

#include <string_view>

#include "exporters/top/canvas.h"

namespace gpukit::top {

// Hands out the columns of a row from left to right, one cell apart.
class Slicer {
 public:
  explicit Slicer(const Canvas& row) : row_(row) {}

  Canvas Take(int width) {
    x_ += width + 1;
    return row_.Columns(x_ - width - 1, width);
  }
  void Right(int width, std::string_view text, Style style = {}) {
    Take(width).TextBefore(width, text, text == kUnknown ? kFaint : style);
  }
  Canvas Rest() const { return row_.Columns(x_, row_.width()); }

 private:
  Canvas row_;
  int x_ = 1;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_SLICER_H_
