#ifndef GPUKIT_EXPORTERS_TOP_VIEW_H_
#define GPUKIT_EXPORTERS_TOP_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "exporters/top/canvas.h"
#include "exporters/top/cursor.h"
#include "exporters/top/host_table.h"
#include "exporters/top/item.h"
#include "exporters/top/process_table.h"
#include "exporters/top/scene.h"
#include "exporters/top/signal_prompt.h"

namespace gpukit::top {

// The live screen: what the user has chosen, and how a scene looks with that. Does no I/O.
class View {
 public:
  // `key` is what the terminal sent for one key, as FTXUI passes it on.
  Request OnKey(std::string_view key, const Scene& scene);

  void Draw(const Canvas& canvas, const Scene& whole);

 private:
  enum class Mode : uint8_t {
    kOverview,
    kProcesses,
    kDetails,
    kTenants,
    kPartitions,
    kHosts,
    kMessages,
    kHelp,
  };
  // What the last row asks for. It takes every key.
  enum class Prompt : uint8_t { kNone, kFilter, kMoment, kSignal };

  // Opens with the hosts of a fleet, and leaves only the host that the user has entered.
  Scene InView(const Scene& scene);

  Request Answer(std::string_view key);
  void AskToSignal(const Scene& scene);
  bool NavigateHosts(std::string_view key, const Scene& scene);
  bool Navigate(std::string_view key, const Scene& scene);
  void Adjust(std::string_view key, const Scene& scene);
  void Toggle(Mode mode);
  bool InProcesses() const;
  std::string& Filter();

  void DrawOverview(const Canvas& canvas, const Scene& scene, std::span<const Item> items);
  void DrawGpusAndProcesses(const Canvas& canvas, std::span<const Item> items);
  void DrawDetails(const Canvas& canvas, std::span<const Item> items);
  void DrawFooter(const Canvas& row, const Scene& scene);

  bool opened_ = false;
  Mode mode_ = Mode::kOverview;
  Mode home_ = Mode::kOverview;  // Where Esc leads.
  std::optional<size_t> host_;   // The place of the one that the user has entered.
  Prompt prompt_ = Prompt::kNone;
  bool too_small_ = false;  // When it was last drawn.
  std::string moment_;
  std::optional<SignalPrompt> signal_;
  std::string refusal_;  // Why the last key did nothing.
  bool processes_focused_ = false;
  bool prefer_rows_ = false;
  size_t zoom_ = 0;
  int scroll_ = 0;  // Of a page.
  Cursor gpus_;
  ProcessTable processes_;
  HostTable hosts_;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_VIEW_H_
