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
#include "exporters/recording/chain.h"
#include "platform/log_file/log_file.h"
#include "policy/snapshot.h"

namespace gpukit::recording {

// A snapshot, and the bytes of the file that its frame takes up.
struct Entry {
  Snapshot snapshot;
  uint64_t begin = 0;
  uint64_t end = 0;
};

// The times from `from_ms` to `to_ms`, both included.
struct Period {
  int64_t from_ms = INT64_MIN;
  int64_t to_ms = INT64_MAX;

  bool Holds(int64_t unix_ms) const { return unix_ms >= from_ms && unix_ms <= to_ms; }
  bool operator==(const Period&) const = default;
};

// Finds the whole snapshots of a recording, whatever lies between them, and also while it grows.
// Holds one snapshot in memory. Not thread-safe.
class Reader {
 public:
  using Logger = std::function<void(std::string_view)>;

  static absl::StatusOr<Reader> Open(const std::string& path, Logger log);

  const std::string& path() const { return file_->path(); }

  // Where the snapshots to be read begin and end. A pipe has no Size, and can only be read in
  // order, with Next or Advance.
  uint64_t Start() const { return start_; }
  std::optional<uint64_t> Size() const;

  // The times of the file's first and last snapshot. Not for a pipe.
  absl::StatusOr<Period> Ends();

  // From now on, only the snapshots of `period` are found. Seeks them if the file is in the order
  // of time, as far as samples of it show; otherwise all of it is read. Call it at most once.
  absl::Status Select(Period period);

  // Each of these fails with OutOfRange if there is no such snapshot.

  // The first from `offset` on, which is 0 or the end of an entry. Logs the damage that it passes.
  absl::StatusOr<Entry> Next(uint64_t offset);

  // Like Next, without a copy: the snapshot lasts until the next call. Moves `offset` to its end.
  absl::StatusOr<const Snapshot*> Advance(uint64_t& offset);

  // The first that begins at or after `offset`, which may lie anywhere.
  absl::StatusOr<Entry> Find(uint64_t offset);

  // The first of that time or later. If the file is not in the order of time, all of it is read,
  // and the earliest such is taken. Not for a pipe.
  absl::StatusOr<Entry> At(int64_t unix_ms);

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

  // An entry whose snapshot the decoder holds.
  struct Found {
    const Snapshot* snapshot;
    uint64_t begin;
    uint64_t end;
  };

  Reader(std::unique_ptr<LogFile> file, Logger log);

  // Whatever is at hand from `offset` on, or up to `offset`. Empty only at the file's ends.
  absl::StatusOr<std::string_view> BytesFrom(uint64_t offset);
  absl::StatusOr<std::string_view> BytesBefore(uint64_t offset);

  // Empty only at the file's ends.
  absl::StatusOr<Body> BodyFrom(uint64_t offset);
  absl::StatusOr<Body> BodyBefore(uint64_t offset);

  // Null for damage. Only zeros lie between `since` and the body.
  absl::StatusOr<const Snapshot*> Decode(const Body& body, uint64_t since);
  // Decodes the frames of the chain that leads up to `offset`.
  absl::Status CatchUp(uint64_t offset);

  absl::StatusOr<Found> Scan(uint64_t offset, bool log_damage);
  absl::StatusOr<Found> ScanFromAnywhere(uint64_t offset);
  absl::StatusOr<Found> ScanBack(uint64_t offset, bool log_damage);
  absl::StatusOr<Found> ScanOn(uint64_t offset);
  static absl::StatusOr<Entry> Copy(const absl::StatusOr<Found>& found);

  absl::StatusOr<bool> SeemsOrdered(uint64_t size);
  // The begin of the first entry that is later than `unix_ms`, if there is one.
  absl::StatusOr<std::optional<uint64_t>> FirstAfter(int64_t unix_ms, uint64_t size);

  void LogDamage(uint64_t begin, uint64_t end, bool at_end) const;

  std::unique_ptr<LogFile> file_;
  Logger log_;
  std::string block_;
  uint64_t block_begin_ = 0;
  std::unique_ptr<ChainDecoder> decoder_ = std::make_unique<ChainDecoder>();
  uint64_t decoded_until_ = 0;  // The end of the last body that the decoder was given.
  Period period_;
  uint64_t start_ = 0;
  uint64_t stop_ = UINT64_MAX;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_READER_H_
