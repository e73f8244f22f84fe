#ifndef GPUKIT_PLATFORM_OUTPUT_PROGRESS_H_
#define GPUKIT_PLATFORM_OUTPUT_PROGRESS_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace gpukit {

// Tells on standard error how far the reading of snapshots has come, once that has taken a while:
// in one line of a terminal, and otherwise with a line every few seconds. Not thread-safe.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Clear(); }

  // Cheap enough for every snapshot. `fraction` is unset if the end is unknown.
  void Update(uint64_t snapshots, std::optional<double> fraction);

  // Makes room for other output.
  void Clear();

 private:
  bool terminal_;
  std::chrono::steady_clock::time_point next_;
  size_t shown_ = 0;  // The length of the line on the terminal.
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_OUTPUT_PROGRESS_H_
