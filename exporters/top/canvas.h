#ifndef GPUKIT_EXPORTERS_TOP_CANVAS_H_
#define GPUKIT_EXPORTERS_TOP_CANVAS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ftxui {
class Screen;
}

namespace gpukit::top {

struct Theme {
  bool color = true;
  bool unicode = true;
};

enum class Tone : uint8_t { kPlain, kFaint, kAccent, kGreen, kViolet, kAmber, kRed };

struct Style {
  Tone tone = Tone::kPlain;
  bool bold = false;
  bool inverted = false;
  double brightness = 1;  // From 0 to 1: where in its tone's gradient.
};

inline constexpr Style kFaint = {Tone::kFaint};
inline constexpr Style kBold = {.bold = true};
inline constexpr Style kHeading = {Tone::kAccent, /*bold=*/true};
inline constexpr Style kWarning = {Tone::kAmber};
inline constexpr Style kAlarm = {Tone::kRed, /*bold=*/true};

// Stands for a value that is not known.
inline constexpr std::string_view kUnknown = "-";

// The cells that Canvas::Text needs for `text`.
int Cells(std::string_view text);

// A rectangle of the screen. Whatever is drawn is cut to it.
class Canvas {
 public:
  Canvas(ftxui::Screen& screen, Theme theme);

  int width() const { return width_; }
  int height() const { return height_; }

  Canvas Part(int x, int y, int width, int height) const;
  Canvas Row(int y) const { return Part(0, y, width_, 1); }
  Canvas Columns(int x, int width) const { return Part(x, 0, width, height_); }

  // The spelling that the terminal can show.
  std::string_view Pick(std::string_view unicode, std::string_view ascii) const {
    return theme_.unicode ? unicode : ascii;
  }

  // These draw on the first row, and take any bytes: text never controls the terminal.

  // Returns the column after the text.
  int Text(int x, std::string_view text, Style style = {}) const;
  // Ends just before column `end`. Returns the column where the text starts.
  int TextBefore(int end, std::string_view text, Style style = {}) const;
  void Fill(std::string_view glyph, Style style = {}) const;
  // `share` is from 0 to 1.
  void Gauge(std::optional<double> share, Tone tone) const;

  // One column for each of `values`, which start at the right edge.
  void Graph(std::span<const std::optional<double>> values, double full, Tone tone) const;
  void Border(Style style) const;

 private:
  void Put(int x, int y, std::string_view glyph, Style style) const;

  ftxui::Screen* screen_;
  Theme theme_;
  int left_ = 0;
  int top_ = 0;
  int width_;
  int height_;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_CANVAS_H_
