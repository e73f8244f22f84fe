#include "app/pick/command.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_join.h"
#include "platform/console.h"
#include "platform/text.h"
#include "policy/pick.h"
#include "sampler/source.h"

namespace gpukit {
namespace {

struct PickOptions {
  int64_t count = 1;
  PickRequest request;
};

absl::Status RunPick(PickOptions options, const ReadOptions& read) {
  if (options.request.free_bytes.value_or(UINT64_MAX) < 1024) {
    return absl::InvalidArgumentError("--free: a bare number is bytes; write a size such as 8GiB");
  }
  const auto source = OpenSource(read, {.lasting = false});
  if (!source.ok()) return source.status();
  const absl::StatusOr<Snapshot> snapshot = FirstSnapshot(**source);
  if (!snapshot.ok()) return snapshot.status();
  if (snapshot->demo) read.log("these GPUs are made up");
  options.request.job_gpus = GpusOfOwnJob();
  options.request.count = static_cast<size_t>(options.count);
  const absl::StatusOr<std::vector<std::string>> names = Pick(*snapshot, options.request);
  return names.ok() ? WriteOutput(Printable(absl::StrJoin(*names, ",")) + "\n") : names.status();
}

}  // namespace

void AddPickCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<PickOptions>();
  Command command = {
      .name = "pick",
      .summary = "Name free, healthy GPUs, for CUDA_VISIBLE_DEVICES",
      .description =
          "Prints UUIDs, separated by commas, the one with the most free memory first; the id "
          "stands in for a GPU "
          "without one. If there are too few, it prints none, says why, and exits with 1. It "
          "reserves nothing, so two calls at once may name the same GPU.",
      .flags = {{.name = "-n",
                 .value_name = "N",
                 .help = "How many (default 1)",
                 .target = &options->count,
                 .min = 1},
                {"--free", "SIZE",
                 "Take any healthy GPU with this much free memory, even one in use",
                 &options->request.free_bytes},
                {"--vendor", "NAME", "Only its GPUs (default nvidia, where there is such a GPU)",
                 &options->request.vendor}},
      .examples = {{"gpus=$(gpukit pick -n 2) && CUDA_VISIBLE_DEVICES=$gpus ./train",
                    "Two GPUs that nobody uses"},
                   {"gpukit pick --free 8GiB", "One with room for a small job"}},
      .run = [options, &read] { return RunPick(*options, read); }};
  AddReadFlags(read, command.flags);
  RemoveFlags({"--tenants"}, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
