// How exporters spell numbers, times and columns. Nothing here depends on the locale.

#ifndef GPUKIT_EXPORTERS_COMMON_FORMAT_H_
#define GPUKIT_EXPORTERS_COMMON_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "policy/catalog.h"

namespace gpukit {

// For programs: no exponent, at most `decimals` decimals, no trailing zeros.
std::string FormatNumber(double number, int decimals = 6);

// "2026-12-25T08:00:00.000Z".
std::string FormatTime(int64_t unix_ms);

// For people: "637 MiB", "16.0 GiB".
std::string HumanBytes(double bytes);

// For people, in ASCII: "44%", "56 C", "36 W".
std::string HumanValue(double number, Unit unit);

// The cells that `printable` takes up in a terminal.
int DisplayWidth(std::string_view printable);

// Cuts `printable` to `width` cells, ending it with "~" if it was longer.
std::string Truncate(std::string_view printable, int width);

// `lead`, then `printable` broken at spaces into lines of `width` cells, of which the later ones
// are indented. A word that fits no line is cut. Ends in a line feed.
std::string Wrap(std::string_view lead, std::string_view printable, int indent, int width);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COMMON_FORMAT_H_
