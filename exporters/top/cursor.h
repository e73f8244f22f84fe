#ifndef GPUKIT_EXPORTERS_TOP_CURSOR_H_
#define GPUKIT_EXPORTERS_TOP_CURSOR_H_

#include <algorithm>

namespace gpukit::top {

// The chosen row of a list whose length changes, and the part of the list that is in view.
struct Cursor {
  int chosen = 0;
  int first = 0;

  // Brings `chosen` into the list, and into view.
  void Fit(int count, int in_view) {
    in_view = std::max(in_view, 1);
    chosen = std::clamp(chosen, 0, std::max(count - 1, 0));
    first = std::clamp(first, chosen - in_view + 1, chosen);
    first = std::clamp(first, 0, std::max(count - in_view, 0));
  }
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_CURSOR_H_
