// The GPUs' part of the screen: a card for each where they fit, else a row for each.

#ifndef GPUKIT_EXPORTERS_TOP_GPUS_H_
#define GPUKIT_EXPORTERS_TOP_GPUS_H_

#include <span>

#include "exporters/top/canvas.h"
#include "exporters/top/cursor.h"
#include "exporters/top/item.h"

namespace gpukit::top {

inline constexpr int kSmallestCard = 4;

// Whether `count` cards fit.
bool CardsFit(int count, int width, int height);

// Fills as much of `canvas` as looks good, and returns that height.
int DrawCards(const Canvas& canvas, std::span<const Item> items, Cursor& cursor, bool focused);
int DrawRows(const Canvas& canvas, std::span<const Item> items, Cursor& cursor, bool focused);

void DrawCard(const Canvas& canvas, const Item& item, bool chosen);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_GPUS_H_
