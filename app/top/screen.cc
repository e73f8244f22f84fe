#include "app/top/screen.h"

#include <chrono>
#include <functional>
#include <iterator>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "exporters/top/scene.h"
#include "exporters/top/view.h"
#include "ftxui/component/component_base.hpp"
#include "ftxui/component/event.hpp"
#include "ftxui/component/loop.hpp"
#include "ftxui/component/screen_interactive.hpp"
#include "ftxui/dom/node.hpp"
#include "ftxui/screen/screen.hpp"
#include "platform/process/usage.h"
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
  Root(FeedState& feeds, Theme theme, std::string root)
      : feeds_(feeds), theme_(theme), root_(std::move(root)) {
    Refresh();
  }

  // Each of many hosts changes the scene at a time of its own, which is too often to draw.
  bool Refresh() {
    constexpr auto kRestPerHost = std::chrono::microseconds(500);
    const FeedState::Clock::time_point now = FeedState::Clock::now();
    if (now < due_ || !feeds_.Refresh(scene_)) return false;
    due_ = now + kRestPerHost * (std::ssize(scene_.machines) - 1);
    return true;
  }

  bool OnEvent(ftxui::Event event) override {
    if (event == ftxui::Event::Custom) return true;
    due_ = {};
    const Request request = view_.OnKey(event.input(), scene_);
    if (request.action == Action::kSignal) {
      const absl::Status sent = SendSignal(root_, request.process, request.signal);
      feeds_.Notify(sent.ok() ? "Sent " + request.text
                              : absl::StrCat("Not sent (", sent.message(), "): ", request.text));
    } else {
      feeds_.Apply(request);
    }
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
  std::string root_;
  FeedState::Clock::time_point due_;
  Scene scene_;
  View view_;
};

}  // namespace

void RunScreen(FeedState& feeds, Theme theme, const std::string& root) {
  ftxui::ScreenInteractive screen = ftxui::ScreenInteractive::Fullscreen();
  screen.TrackMouse(false);  // Leaves it free for selecting text.
  const auto component = std::make_shared<Root>(feeds, theme, root);
  ftxui::Loop loop(&screen, component);
  // FTXUI's own beat ends each wait. The feeds do not wake it, since posting from another thread
  // races with Ctrl-Z.
  while (!feeds.outcome() && SleepUnlessStopped({}) && HasTerminal()) {
    if (component->Refresh()) screen.PostEvent(ftxui::Event::Custom);
    loop.RunOnceBlocking();
  }
  feeds.Stop();
}

}  // namespace gpukit::top
