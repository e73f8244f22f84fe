#ifndef GPUKIT_EXPORTERS_TOP_VIEW_H_
#define GPUKIT_EXPORTERS_TOP_VIEW_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "exporters/top/canvas.h"
#include "exporters/top/cursor.h"
#include "exporters/top/item.h"
#include "exporters/top/process_table.h"
#include "exporters/top/scene.h"

namespace gpukit::top {

// The live screen: what the user has chosen, and how a scene looks with that. Does no I/O.
class View {
 public:
  // `key` is what the terminal sent for one key, as FTXUI passes it on.
  Action OnKey(std::string_view key, const Scene& scene);

  void Draw(const Canvas& canvas, const Scene& scene);

 private:
  enum class Mode : uint8_t { kOverview, kProcesses, kDetails, kTenants, kMessages, kHelp };

  void EditFilter(std::string_view key);
  bool Navigate(std::string_view key, const Scene& scene);
  void Toggle(Mode mode);
  bool InProcesses() const;

  void DrawOverview(const Canvas& canvas, std::span<const Item> items);
  void DrawDetails(const Canvas& canvas, std::span<const Item> items);
  void DrawFooter(const Canvas& row, const Scene& scene);

  Mode mode_ = Mode::kOverview;
  bool processes_focused_ = false;
  bool prefer_rows_ = false;
  bool editing_filter_ = false;
  int scroll_ = 0;  // Of a page.
  Cursor gpus_;
  ProcessTable processes_;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_VIEW_H_
