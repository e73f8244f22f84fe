// The rows round the main part of the screen.

#ifndef GPUKIT_EXPORTERS_TOP_BARS_H_
#define GPUKIT_EXPORTERS_TOP_BARS_H_

#include <span>
#include <string_view>

#include "exporters/top/canvas.h"
#include "exporters/top/scene.h"

namespace gpukit::top {

struct Hint {
  std::string_view key;
  std::string_view meaning;
};

void DrawHeader(const Canvas& row, const Scene& scene, Window window);

// Only for a replay.
void DrawTimeline(const Canvas& row, const Scene& scene);

// As many as fit.
void DrawHints(const Canvas& row, std::span<const Hint> hints);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_BARS_H_
