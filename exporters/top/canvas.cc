#include "exporters/top/canvas.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <vector>

#include "ftxui/screen/color.hpp"
#include "ftxui/screen/screen.hpp"
#include "ftxui/screen/string.hpp"
#include "ftxui/screen/terminal.hpp"
#include "platform/text.h"

namespace gpukit::top {
namespace {

using ftxui::Color;

constexpr int kShades = 4;

struct Hue {
  Color::Palette16 basic;
  // Of xterm's 256, from dark to bright. Middle tones, which show on black and on white.
  uint8_t shades[kShades];
};

// In the order of Tone, from kAccent on.
constexpr Hue kHues[] = {{Color::Cyan, {25, 31, 32, 39}},
                         {Color::Green, {23, 29, 35, 41}},
                         {Color::Magenta, {60, 61, 98, 135}},
                         {Color::Yellow, {94, 130, 172, 214}},
                         {Color::Red, {95, 131, 167, 203}}};

Color ColorOf(Style style) {
  if (style.tone < Tone::kAccent) return Color::Default;
  const Hue& hue = kHues[static_cast<size_t>(style.tone) - static_cast<size_t>(Tone::kAccent)];
  if (ftxui::Terminal::ColorSupport() < ftxui::Terminal::Palette256) return hue.basic;
  const int shade = std::clamp(static_cast<int>(style.brightness * kShades), 0, kShades - 1);
  return static_cast<Color::Palette256>(hue.shades[shade]);
}

// One string a cell; an empty one follows a wide character.
std::vector<std::string> Glyphs(std::string_view text) {
  constexpr size_t kMostBytes = 2048;  // More than a row holds.
  return ftxui::Utf8ToGlyphs(Printable(text.substr(0, kMostBytes)));
}

}  // namespace

int Cells(std::string_view text) { return static_cast<int>(Glyphs(text).size()); }

Canvas::Canvas(ftxui::Screen& screen, Theme theme)
    : screen_(&screen), theme_(theme), width_(screen.dimx()), height_(screen.dimy()) {}

Canvas Canvas::Part(int x, int y, int width, int height) const {
  Canvas part = *this;
  part.left_ += x;
  part.top_ += y;
  const bool inside = x >= 0 && y >= 0;
  part.width_ = inside ? std::max(std::min(width, width_ - x), 0) : 0;
  part.height_ = inside ? std::max(std::min(height, height_ - y), 0) : 0;
  return part;
}

void Canvas::Put(int x, int y, std::string_view glyph, Style style) const {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
  ftxui::Pixel& pixel = screen_->PixelAt(left_ + x, top_ + y);
  const bool ascii = glyph.size() == 1;
  pixel.character = theme_.unicode || ascii ? glyph : "?";
  pixel.bold = style.bold;
  pixel.dim = style.tone == Tone::kFaint;
  pixel.inverted = style.inverted;
  if (theme_.color) pixel.foreground_color = ColorOf(style);
}

int Canvas::Text(int x, std::string_view text, Style style) const {
  std::vector<std::string> glyphs = Glyphs(text);
  const auto room = static_cast<size_t>(std::max(width_ - x, 0));
  if (room == 0) return x;
  if (glyphs.size() > room) {
    glyphs.resize(room);
    if (glyphs.back().empty()) glyphs[room - 2] = " ";  // Half of a wide character.
    glyphs.back() = Pick("…", "~");
  }
  for (const std::string& glyph : glyphs) Put(x++, 0, glyph, style);
  return x;
}

int Canvas::TextBefore(int end, std::string_view text, Style style) const {
  const int x = std::max(end - Cells(text), 0);
  Columns(0, end).Text(x, text, style);
  return x;
}

void Canvas::Fill(std::string_view glyph, Style style) const {
  for (int x = 0; x < width_; ++x) Put(x, 0, glyph, style);
}

void Canvas::Gauge(std::optional<double> share, Tone tone) const {
  if (!share) return;
  Fill(Pick("·", "."), kFaint);
  const auto filled = static_cast<int>(std::lround(std::clamp(*share, 0.0, 1.0) * width_));
  for (int x = 0; x < filled; ++x) {
    Put(x, 0, Pick("■", "|"), {.tone = tone, .brightness = 0.25 + 0.75 * (x + 0.5) / width_});
  }
}

void Canvas::Graph(std::span<const std::optional<double>> values, double full, Tone tone) const {
  constexpr std::string_view kBlocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::string_view kAscii[] = {"_", ".", ".", ":", ":", "=", "#", "#"};
  constexpr int kSteps = std::size(kBlocks);
  // Graphs of one row are stacked, and would run into each other.
  const int most_steps = height_ == 1 ? kSteps - 1 : height_ * kSteps;
  int x = width_;
  for (const std::optional<double>& value : values) {
    --x;
    if (!value) continue;
    const double share = std::clamp(*value / full, 0.0, 1.0);
    // Zero is a thin line, and so differs from unknown.
    int steps = std::max(static_cast<int>(std::lround(share * most_steps)), 1);
    for (int row = 0; steps > 0; ++row, steps -= kSteps) {
      const int step = std::min(steps, kSteps) - 1;
      Put(x, height_ - 1 - row, Pick(kBlocks[step], kAscii[step]),
          {.tone = tone, .brightness = height_ == 1 ? 0.25 + 0.7 * share : (row + 0.9) / height_});
    }
  }
}

void Canvas::Border(Style style) const {
  const int right = width_ - 1;
  const int bottom = height_ - 1;
  for (const int y : {0, bottom}) Row(y).Fill(Pick("─", "-"), style);
  for (int y = 1; y < bottom; ++y) {
    for (const int x : {0, right}) Put(x, y, Pick("│", "|"), style);
  }
  Put(0, 0, Pick("╭", "+"), style);
  Put(right, 0, Pick("╮", "+"), style);
  Put(0, bottom, Pick("╰", "+"), style);
  Put(right, bottom, Pick("╯", "+"), style);
}

}  // namespace gpukit::top
