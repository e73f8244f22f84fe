#include "app/record/command.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "exporters/recording/writer.h"
#include "platform/log_file/log_file.h"
#include "platform/system.h"
#include "policy/snapshot.h"
#include "sampler/source.h"
#include "sampler/ticker.h"

namespace gpukit {
namespace {

using std::chrono::nanoseconds;

struct RecordOptions {
  std::string path;
  nanoseconds interval = std::chrono::seconds(1);
  int64_t count = 0;
};

absl::Status Record(const RecordOptions& options, const ReadOptions& read) {
  if (LogFile::Same(options.path, read.replay)) {
    return absl::InvalidArgumentError("--replay names the file that would be written");
  }
  const auto opened = OpenSource(read);
  if (!opened.ok()) return opened.status();
  SnapshotSource& source = **opened;
  // A copy that is interrupted has not succeeded.
  if (source.live()) CatchStopSignals();

  // Sampling comes first, so that a wrong --gpu leaves no file behind.
  absl::StatusOr<Snapshot> snapshot = FirstSnapshot(source);
  if (!snapshot.ok()) return snapshot.status();
  absl::StatusOr<recording::Writer> writer = recording::Writer::Open(options.path);
  if (!writer.ok()) return writer.status();

  Ticker ticker(source.live() ? options.interval : nanoseconds(0));
  bool skipping = false;
  for (int64_t taken = 1; snapshot.ok(); ++taken) {
    absl::Status status = writer->Append(*snapshot);
    if (!status.ok() && !absl::IsResourceExhausted(status)) return status;
    if (!std::exchange(skipping, !status.ok()) && skipping) read.log(status.message());
    if (taken == options.count || !ticker.Wait()) break;
    snapshot = source.Next();
  }
  if (!snapshot.ok() && !absl::IsOutOfRange(snapshot.status())) return snapshot.status();
  return writer->Sync();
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
          "A file that is not a recording is never changed.",
      .flags = {{"file", "FILE", "The recording; created if it is missing", &options->path},
                {"--interval", "TIME", "The time between snapshots (default 1s)",
                 &options->interval},
                {"--count", "N", "Stop after N snapshots (default 0, no limit)", &options->count}},
      .examples = {{"gpukit record night.gpukit --interval 5s", "Record until Ctrl-C"},
                   {"gpukit --replay night.gpukit --count 0 --format csv",
                    "All of it, for a spreadsheet"},
                   {"gpukit record gpu0.gpukit --replay night.gpukit --gpu 0",
                    "Copy one GPU into another recording"}},
      .run = [options, &read] { return Record(*options, read); }};
  AddReadFlags(read, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
