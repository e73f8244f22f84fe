// What every command that reads GPUs shares: its flags, and the source that they choose.

#ifndef GPUKIT_APP_READING_READING_H_
#define GPUKIT_APP_READING_READING_H_

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/cli/command.h"
#include "exporters/recording/reader.h"
#include "hal/wishes.h"
#include "platform/console.h"
#include "sampler/collector.h"
#include "sampler/live_source.h"
#include "sampler/source.h"

namespace gpukit {

struct ReadOptions {
  std::string root;  // Empty for this machine.
  bool demo = false;
  std::string replay;  // A recording to read instead of any GPU.
  std::string from;    // Moments of that recording; empty for its ends.
  std::string to;
  std::string tenants;  // A broker's status socket.
  std::vector<std::string> gpus;
  std::chrono::nanoseconds timeout = kDefaultTimeout;
  std::function<void(std::string_view)> log = Log;
};

// Appends the flags that fill in `options`.
void AddReadFlags(ReadOptions& options, std::vector<Flag>& flags);

// Takes out the named ones again, for a command that has no use for them.
void RemoveFlags(std::initializer_list<std::string_view> names, std::vector<Flag>& flags);

// Flags that are wrong, or do not go together, are an InvalidArgument, here and in what follows.
absl::Status CheckReadFlags(const ReadOptions& options);

// The recording that `replay` names, within `from` and `to`.
absl::StatusOr<recording::Reader> OpenRecording(const ReadOptions& options);

// Refuses --replay: a recording has no back ends.
absl::StatusOr<Backends> OpenBackends(const ReadOptions& options);
absl::StatusOr<std::unique_ptr<SnapshotSource>> OpenSource(const ReadOptions& options,
                                                           const Wishes& wishes = {});

// For PickRequest::job_gpus, from this process's variables.
std::optional<std::string> GpusOfOwnJob();

}  // namespace gpukit

#endif  // GPUKIT_APP_READING_READING_H_
