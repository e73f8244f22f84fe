#ifndef GPUKIT_PLATFORM_PROCESS_FAMILY_H_
#define GPUKIT_PLATFORM_PROCESS_FAMILY_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace gpukit {

// Tells this process's descendants from other processes. Not thread-safe.
class Family {
 public:
  // On Linux, pids are those of ROOT/proc. `with_self` counts this process in.
  Family(std::string root, bool with_self);

  // Unset if the process cannot be seen, as one of another pid namespace.
  std::optional<bool> Includes(int64_t pid);

 private:
  std::string root_;
  bool with_self_;
  std::optional<int64_t> self_;
  // A driver may list a process for a moment after it has ended.
  std::map<int64_t, bool> last_answers_;
};

// Where the system allows, descendants whose parents end become this process's children, and so
// stay in its family.
void AdoptOrphans();

struct ProcessLink {
  int64_t pid = 0;
  int64_t parent = 0;  // 0 for none.
};

// Of this process if `pid` is unset.
std::optional<ProcessLink> ReadProcessLink(const std::string& root, std::optional<int64_t> pid);

// Takes any bytes as Linux's /proc/PID/stat.
std::optional<ProcessLink> ParseProcessStat(std::string_view text);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_PROCESS_FAMILY_H_
