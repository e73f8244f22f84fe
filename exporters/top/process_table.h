#ifndef GPUKIT_EXPORTERS_TOP_PROCESS_TABLE_H_
#define GPUKIT_EXPORTERS_TOP_PROCESS_TABLE_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "exporters/top/canvas.h"
#include "exporters/top/cursor.h"
#include "exporters/top/item.h"
#include "policy/snapshot.h"

namespace gpukit::top {

// The processes of all GPUs, sorted and filtered.
class ProcessTable {
 public:
  enum class Key : uint8_t { kMemory, kUtilization, kPid, kUser, kCommand, kGpu };

  struct Row {
    int item;  // Its place among the items.
    const Process* process;
  };

  void SortByNextKey();
  void Reverse() { reversed_ = !reversed_; }

  // Keeps the processes that have this text, in any letter case, in their host, pid, user, name,
  // command line, container, pod or job.
  std::string& filter() { return filter_; }
  Cursor& cursor() { return cursor_; }

  std::vector<Row> Rows(std::span<const Item> items) const;
  void Draw(const Canvas& canvas, std::span<const Item> items, bool focused);

 private:
  bool Descending() const;
  void DrawTitle(const Canvas& row, std::span<const Item> items, int kept, int shown) const;

  Key key_ = Key::kMemory;
  bool reversed_ = false;
  std::string filter_;
  Cursor cursor_;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_PROCESS_TABLE_H_
