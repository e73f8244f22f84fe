#ifndef GPUKIT_EXPORTERS_TOP_SPELLING_H_
#define GPUKIT_EXPORTERS_TOP_SPELLING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "exporters/top/canvas.h"
#include "exporters/top/history.h"
#include "policy/catalog.h"

namespace gpukit::top {

Tone ToneOf(Series series);

// "1 host", "2 hosts".
std::string Count(size_t count, std::string_view noun);

// What is unknown is a dash.
std::string Spell(std::optional<double> value, Unit unit);
// "59.1/80.0 GiB".
std::string SpellMemory(std::optional<double> used, std::optional<double> total);
// "590/700 W".
std::string Spell(const Canvas& canvas, const Level& level, Series series);

// "45s", "5m", "3h", "12d".
std::string SpellSpan(int64_t seconds);
// "last 5m": what `trace` holds of `window`. Empty if that is no time.
std::string SpellReach(Window window, const Trace& trace);
// "mean 54% peak 99%".
std::string SpellMeanAndPeak(const Trace& trace, Series series);

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_SPELLING_H_
