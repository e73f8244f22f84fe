#include "app/top/screen.h"

#include <functional>
#include <memory>
#include <utility>

#include "exporters/top/scene.h"
#include "exporters/top/view.h"
#include "ftxui/component/component_base.hpp"
#include "ftxui/component/event.hpp"
#include "ftxui/component/loop.hpp"
#include "ftxui/component/screen_interactive.hpp"
#include "ftxui/dom/node.hpp"
#include "ftxui/screen/screen.hpp"
#include "platform/system.h"
#include "platform/terminal/terminal.h"

namespace gpukit::top {
namespace {

// An element that draws straight onto the cells.
class Painting : public ftxui::Node {
 public:
  explicit Painting(std::function<void(ftxui::Screen&)> paint) : paint_(std::move(paint)) {}

  void Render(ftxui::Screen& screen) override {
    screen.SetCursor({screen.dimx() - 1, screen.dimy() - 1, ftxui::Screen::Cursor::Hidden});
    paint_(screen);
  }

 private:
  std::function<void(ftxui::Screen&)> paint_;
};

class Root : public ftxui::ComponentBase {
 public:
  Root(FeedState& feeds, Theme theme) : feeds_(feeds), theme_(theme) { Refresh(); }

  bool Refresh() { return feeds_.Refresh(scene_); }

  bool OnEvent(ftxui::Event event) override {
    if (event != ftxui::Event::Custom) feeds_.Apply(view_.OnKey(event.input(), scene_));
    return true;
  }

  ftxui::Element Render() override {
    Refresh();
    return std::make_shared<Painting>(
        [this](ftxui::Screen& screen) { view_.Draw(Canvas(screen, theme_), scene_); });
  }

 private:
  FeedState& feeds_;
  Theme theme_;
  Scene scene_;
  View view_;
};

}  // namespace

void RunScreen(FeedState& feeds, Theme theme) {
  ftxui::ScreenInteractive screen = ftxui::ScreenInteractive::Fullscreen();
  screen.TrackMouse(false);  // Leaves it free for selecting text.
  const auto root = std::make_shared<Root>(feeds, theme);
  ftxui::Loop loop(&screen, root);
  // FTXUI's own beat ends each wait. The feeds do not wake it, since posting from another thread
  // races with Ctrl-Z.
  while (!feeds.outcome() && SleepUnlessStopped({}) && HasTerminal()) {
    if (root->Refresh()) screen.PostEvent(ftxui::Event::Custom);
    loop.RunOnceBlocking();
  }
  feeds.Stop();
}

}  // namespace gpukit::top
