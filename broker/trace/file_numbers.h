// Gives each open NVIDIA file of the traced processes one number, whichever descriptors name it.

#ifndef GPUKIT_BROKER_TRACE_FILE_NUMBERS_H_
#define GPUKIT_BROKER_TRACE_FILE_NUMBERS_H_

#include <sys/types.h>

#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "broker/trace/writer.h"
#include "hal/rm/node.h"

namespace gpukit::trace {

// Writes the lines for open and close.
class FileNumbers {
 public:
  struct File {
    int number = -1;
    rm::Node node;
  };

  explicit FileNumbers(Writer& writer) : writer_(writer) {}

  // `result` is that of an open of `path`.
  void Opened(pid_t process, std::string_view path, int result);
  void Closed(pid_t process, int fd);

  // After a call that may have closed many, and at the process's end.
  void Review(pid_t process, bool ended);

  // Also finds a descriptor that came by dup or fork, or over a socket.
  std::optional<File> Find(pid_t process, int fd);

 private:
  Writer& writer_;
  std::map<std::pair<pid_t, int>, File> known_;
  int last_ = 0;
};

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_FILE_NUMBERS_H_
