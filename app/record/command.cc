#include "app/record/command.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "exporters/recording/numbers.h"
#include "exporters/recording/recorder.h"
#include "platform/log_file/log_file.h"
#include "platform/system.h"
#include "policy/snapshot.h"
#include "sampler/source.h"
#include "sampler/ticker.h"

namespace gpukit {
namespace {

using std::chrono::nanoseconds;
using Clock = std::chrono::steady_clock;

// What a power cut may cost.
constexpr auto kSyncInterval = std::chrono::seconds(5);
constexpr int kMostDays = 3650;

struct RecordOptions {
  std::string path;
  nanoseconds interval = std::chrono::seconds(1);
  int64_t count = 0;
  nanoseconds duration{0};
  std::optional<uint64_t> rotate_size;
  nanoseconds rotate_age{0};
};

absl::Status Record(const RecordOptions& options, const ReadOptions& read) {
  if (LogFile::Same(options.path, read.replay)) {
    return absl::InvalidArgumentError("--replay names the file that would be written");
  }
  if (options.duration.count() > 0 && !read.replay.empty()) {
    return absl::InvalidArgumentError("--duration is for live GPUs; to copy a part, give --to");
  }
  if (options.rotate_size == 0) return absl::InvalidArgumentError("--rotate-size must not be 0");
  const auto opened = OpenSource(read);
  if (!opened.ok()) return opened.status();
  SnapshotSource& source = **opened;
  // A copy that is interrupted has not succeeded.
  if (source.live()) CatchStopSignals();

  // Sampling comes first, so that a wrong --gpu leaves no file behind.
  absl::StatusOr<Snapshot> snapshot = FirstSnapshot(source);
  if (!snapshot.ok()) return snapshot.status();
  recording::Recorder::Options limits = {.most_bytes = options.rotate_size, .log = read.log};
  if (options.rotate_age.count() > 0) {
    limits.most_age_ms = std::chrono::ceil<std::chrono::milliseconds>(options.rotate_age).count();
  }
  absl::StatusOr<recording::Recorder> recorder = recording::Recorder::Open(options.path, limits);
  if (!recorder.ok()) return recorder.status();

  Ticker ticker(source.live() ? options.interval : nanoseconds(0));
  const Clock::time_point start = Clock::now();
  Clock::time_point synced = start;
  for (int64_t taken = 1; snapshot.ok(); ++taken) {
    if (source.live()) recording::RoundNumbers(*snapshot);
    absl::Status status = recorder->Append(*snapshot);
    const Clock::time_point now = Clock::now();
    if (status.ok() && source.live() && now + options.interval - synced > kSyncInterval) {
      status = recorder->Sync();
      synced = now;
    }
    if (!status.ok()) return status;
    const bool timed = options.duration.count() > 0;
    if (taken == options.count || (timed && now - start >= options.duration)) break;
    if (!ticker.Wait(timed ? start + options.duration : Clock::time_point::max())) break;
    snapshot = source.Next();
  }
  if (!snapshot.ok() && !absl::IsOutOfRange(snapshot.status())) return snapshot.status();
  return recorder->Finish();
}

}  // namespace

void AddRecordCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<RecordOptions>();
  Command command = {
      .name = "record",
      .summary = "Append snapshots to a recording",
      .description =
          "Runs until Ctrl-C. Other commands read the recording with --replay. After a crash or a "
          "full disk every whole snapshot still reads, and recording can go on in the same file. "
          "A file that is not a recording is never changed. Rotation renames FILE by the time of "
          "its first snapshot, and deletes nothing.",
      .flags = {{"file", "FILE", "The recording; created if it is missing", &options->path},
                {"--interval", "TIME", "The time between snapshots (default 1s)",
                 &options->interval},
                {"--count", "N", "Stop after N snapshots (default 0, no limit)", &options->count},
                {.name = "--duration",
                 .value_name = "TIME",
                 .help = "Stop after this long, such as 8h or 7d",
                 .target = &options->duration,
                 .max_days = kMostDays},
                {"--rotate-size", "SIZE", "Begin a new FILE before it passes this size",
                 &options->rotate_size},
                {.name = "--rotate-age",
                 .value_name = "TIME",
                 .help = "Begin a new FILE when its first snapshot is this old",
                 .target = &options->rotate_age,
                 .max_days = kMostDays}},
      .examples = {{"gpukit record night.gpukit --interval 5s", "Record until Ctrl-C"},
                   {"gpukit record node.gpukit --duration 7d --rotate-age 1d",
                    "A week, in a file for each day"},
                   {"gpukit --replay night.gpukit --count 0 --format csv",
                    "All of it, for a spreadsheet"},
                   {"gpukit record gpu0.gpukit --replay night.gpukit --gpu 0",
                    "Copy one GPU into another recording"}},
      .run = [options, &read] { return Record(*options, read); }};
  AddReadFlags(read, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
