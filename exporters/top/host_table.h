#ifndef GPUKIT_EXPORTERS_TOP_HOST_TABLE_H_
#define GPUKIT_EXPORTERS_TOP_HOST_TABLE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "exporters/top/canvas.h"
#include "exporters/top/cursor.h"
#include "exporters/top/scene.h"

namespace gpukit::top {

// A row for each host, those with problems first, below the totals.
class HostTable {
 public:
  // Keeps the hosts that have this text, in any letter case, in their address or state.
  std::string& filter() { return filter_; }

  // The choice stays with its host as the rows change places.
  void Move(int rows, const Scene& scene);
  // Its place among the scene's machines.
  std::optional<size_t> Chosen(const Scene& scene);

  void Draw(const Canvas& canvas, const Scene& scene);

 private:
  // Places among the scene's machines. Brings the cursor to the chosen one.
  std::vector<size_t> Rows(const Scene& scene);

  std::string filter_;
  Cursor cursor_;
  std::optional<size_t> choice_;  // Unset until the user moves.
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_HOST_TABLE_H_
