#ifndef GPUKIT_EXPORTERS_RECORDING_READER_H_
#define GPUKIT_EXPORTERS_RECORDING_READER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "platform/log_file/log_file.h"
#include "policy/snapshot.h"

namespace gpukit::recording {

// A snapshot, and the bytes of the file that its frame takes up.
struct Entry {
  Snapshot snapshot;
  uint64_t begin = 0;
  uint64_t end = 0;
};

// Finds the whole snapshots of a recording, whatever lies between them, and also while it grows.
// Holds one frame in memory. Not thread-safe.
class Reader {
 public:
  using Logger = std::function<void(std::string_view)>;

  static absl::StatusOr<Reader> Open(const std::string& path, Logger log);

  // Nullopt for a pipe, which can only be read in order, with Next.
  std::optional<uint64_t> Size() const { return file_->Size(); }

  // Each of these fails with OutOfRange if there is no such snapshot.

  // The first from `offset` on, which is 0 or the end of an entry. Logs the damage that it passes.
  absl::StatusOr<Entry> Next(uint64_t offset);

  // The first that begins at or after `offset`, which may lie anywhere.
  absl::StatusOr<Entry> Find(uint64_t offset);

  // The last that ends at or before `offset`, which is the file's size or the begin of an entry.
  // Logs the damage that it passes.
  absl::StatusOr<Entry> Previous(uint64_t offset);

 private:
  // The bytes between two zeros.
  struct Body {
    uint64_t begin = 0;
    uint64_t end = 0;
    std::string bytes;  // Cut short if there are too many.
  };

  Reader(std::unique_ptr<LogFile> file, Logger log);

  // Whatever is at hand from `offset` on, or up to `offset`. Empty only at the file's ends.
  absl::StatusOr<std::string_view> BytesFrom(uint64_t offset);
  absl::StatusOr<std::string_view> BytesBefore(uint64_t offset);

  // Empty only at the file's ends.
  absl::StatusOr<Body> BodyFrom(uint64_t offset);
  absl::StatusOr<Body> BodyBefore(uint64_t offset);

  absl::StatusOr<Entry> Scan(uint64_t offset, bool log_damage);
  void LogDamage(uint64_t begin, uint64_t end, bool at_end) const;

  std::unique_ptr<LogFile> file_;
  Logger log_;
  std::string block_;
  uint64_t block_begin_ = 0;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_READER_H_
