#ifndef GPUKIT_EXPORTERS_TOP_PROCESS_TABLE_H_
#define GPUKIT_EXPORTERS_TOP_PROCESS_TABLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exporters/top/canvas.h"
#include "exporters/top/cursor.h"
#include "exporters/top/item.h"
#include "policy/snapshot.h"

namespace gpukit::top {

// The processes of all GPUs, sorted and filtered.
class ProcessTable {
 public:
  enum class Key : uint8_t {
    kMemory,
    kUtilization,
    kPid,
    kUser,
    kCommand,
    kGpu,
    kCpu,
    kResident,
    kAge
  };

  struct Row {
    int item;  // Its place among the items.
    const Process* process;
    const ProcessLoad* load;  // Null if unknown.
  };

  // Passes over the keys that none of `items` has values for.
  void SortByNextKey(std::span<const Item> items);
  void Reverse() { reversed_ = !reversed_; }

  // Keeps the processes that have this text, in any letter case, in their host, pid, user, name,
  // command line, container, pod or job.
  std::string& filter() { return filter_; }

  // The choice stays with its process as the rows change places.
  void Move(int rows, std::span<const Item> items);
  std::optional<Row> Chosen(std::span<const Item> items);

  // Fixes the choice on the row that shows it. False if that has replaced a process that has left.
  bool Confirm(std::span<const Item> items);

  // Moves the commands to the left, or back for negative `steps`.
  void ScrollCommands(int steps);

  void Draw(const Canvas& canvas, std::span<const Item> items, bool focused);

 private:
  struct Choice {
    std::string address;
    int gpu;
    int64_t pid;

    bool operator==(const Choice&) const = default;
  };

  std::vector<Row> Rows(std::span<const Item> items) const;
  static Choice ChoiceOf(const Row& row, std::span<const Item> items);
  void Follow(std::span<const Row> rows, std::span<const Item> items);
  bool Descending() const;
  void DrawTitle(const Canvas& row, std::span<const Item> items, int kept, int shown,
                 std::string_view aside) const;

  Key key_ = Key::kMemory;
  bool reversed_ = false;
  std::string filter_;
  Cursor cursor_;
  std::optional<Choice> choice_;  // Unset until the user moves.
  int command_steps_ = 0;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_PROCESS_TABLE_H_
