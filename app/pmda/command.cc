#include "app/pmda/command.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "app/pmda/install.h"
#include "app/pmda/os.h"
#include "exporters/pcp/agent.h"
#include "exporters/pcp/pmns.h"
#include "platform/console.h"
#include "platform/dynamic_library.h"
#include "platform/system.h"
#include "sampler/snapshot_cache.h"

namespace gpukit {
namespace {

struct PmdaOptions {
  int64_t domain = 450;
  bool darwin_names = pmda::kDarwinNamesByDefault;
  std::string log;
  // pmcd serves nobody while it waits for us, and drops an agent after 5 s.
  SnapshotCache::Options cache = {.patience = std::chrono::seconds(2)};
};

Flag DomainFlag(PmdaOptions& options) {
  return {.name = "--domain",
          .value_name = "N",
          .help = "The agent's domain number (default 450)",
          .target = &options.domain,
          .min = 1,
          .max = 510};
}

Flag DarwinNamesFlag(PmdaOptions& options) {
  return {"--darwin-names", "",
          "Name each metric darwin.* as well (the default on macOS; =false turns it off)",
          &options.darwin_names};
}

// What `install` takes only to pass it on to the agent.
std::vector<Flag> SamplingFlags(PmdaOptions& options, ReadOptions& read) {
  std::vector<Flag> flags = {
      {"--max-age", "TIME",
       "Share a sample among fetches for up to this long (default 1s; 0 reads afresh for each)",
       &options.cache.max_age}};
  AddReadFlags(read, flags);
  return flags;
}

struct Spell {
  std::string operator()(bool* value) const { return *value ? "true" : ""; }
  std::string operator()(int64_t* value) const { return absl::StrCat(*value); }
  std::string operator()(std::string* value) const { return *value; }
  std::string operator()(std::vector<std::string>* value) const {
    return absl::StrJoin(*value, ",");
  }
  template <typename T>
  std::string operator()(std::optional<T>* value) const {
    return *value ? absl::StrCat(**value) : "";
  }
  std::string operator()(std::chrono::nanoseconds* value) const {
    return absl::FormatDuration(absl::FromChrono(*value));
  }
};

std::vector<pmda::AgentFlag> GivenFlags(PmdaOptions& options, ReadOptions& read) {
  PmdaOptions default_options;
  ReadOptions default_read;
  const std::vector<Flag> defaults = SamplingFlags(default_options, default_read);
  const std::vector<Flag> flags = SamplingFlags(options, read);
  std::vector<pmda::AgentFlag> given;
  for (size_t i = 0; i < flags.size(); ++i) {
    const Flag& flag = flags[i];
    const std::string value = std::visit(Spell(), flag.target);
    if (value == std::visit(Spell(), defaults[i].target)) continue;
    given.push_back(
        {flag.name, flag.value_name.empty() ? "" : value,
         flag.value_name == "FILE" || flag.value_name == "DIR" || flag.value_name == "SOCKET"});
  }
  return given;
}

absl::StatusOr<DynamicLibrary> OpenLibrary() {
  absl::StatusOr<DynamicLibrary> library = DynamicLibrary::Open(pmda::kLibraryName);
  if (library.ok() || !DynamicLibrary::Supported()) return library;
  if (const std::string folder = pmda::LibraryFolder(); !folder.empty()) {
    auto in_folder = DynamicLibrary::Open(absl::StrCat(folder, "/", pmda::kLibraryName));
    if (in_folder.ok()) return in_folder;
  }
  return absl::NotFoundError(
      absl::StrCat("the agent needs PCP (the package pcp): ", library.status().message()));
}

absl::Status RunAgent(const PmdaOptions& options, const ReadOptions& read) {
  if (DynamicLibrary::Supported() && TerminalColumns()) {
    return absl::InvalidArgumentError("pmcd starts the agent; run 'gpukit pmda install' as root");
  }
  auto source = OpenSource(read);
  if (!source.ok()) return source.status();
  const absl::StatusOr<DynamicLibrary> library = OpenLibrary();
  if (!library.ok()) return library.status();

  // The first sample is not waited for, since pmcd gives an agent 3 s to start.
  SnapshotCache cache(*std::move(source), options.cache);
  absl::Status logged;
  const auto sample = [&](bool afresh) -> std::shared_ptr<const Snapshot> {
    const absl::StatusOr<SnapshotCache::Sample> latest = cache.Get(afresh);
    if (latest.ok()) return latest->snapshot;
    if (!absl::IsDeadlineExceeded(latest.status()) &&
        std::exchange(logged, latest.status()) != latest.status()) {
      Log(latest.status().message());
    }
    return nullptr;
  };
  return pcp::RunAgent(*library, {static_cast<int>(options.domain), options.log, sample});
}

absl::Status Install(PmdaOptions& options, ReadOptions& read) {
  // What would stop the agent is better said now than in pmcd's log.
  const auto source = OpenSource(read);
  if (!source.ok()) return source.status();
  if (absl::Status status = (*source)->Next().status(); !status.ok()) return status;
  if (absl::Status status = OpenLibrary().status(); !status.ok()) return status;
  return pmda::Install(
      {static_cast<int>(options.domain), options.darwin_names, GivenFlags(options, read)});
}

absl::Status PrintNames(const PmdaOptions& options) {
  return WriteOutput(
      pcp::PmnsText(pcp::AgentNames(static_cast<int>(options.domain), options.darwin_names)));
}

}  // namespace

void AddPmdaCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<PmdaOptions>();
  const auto with_sampling_flags = [&](std::vector<Flag> flags) {
    for (Flag& flag : SamplingFlags(*options, read)) flags.push_back(std::move(flag));
    return flags;
  };
  Command install = {
      .name = "install",
      .summary = "Add the agent to this machine's pmcd",
      .description =
          "Copies this program to $PCP_PMDAS_DIR/gpukit, adds its names and its line in "
          "pmcd.conf, and has pmcd start it. Needs root. The flags are passed on to the agent. "
          "After an upgrade, run it again with the same ones.",
      .flags = with_sampling_flags({DomainFlag(*options), DarwinNamesFlag(*options)}),
      .examples = {{"gpukit pmda install", "Then: pminfo -f gpukit"}},
      .run = [options, &read] { return Install(*options, read); }};
  Command remove = {.name = "remove",
                    .summary = "Take the agent out of this machine's pmcd",
                    .examples = {{"gpukit pmda remove", "Undoes install; needs root"}},
                    .run = pmda::Remove};
  Command pmns = {
      .name = "pmns",
      .summary = "Print the agent's names, as a name space that pmcd -n takes",
      .flags = {DomainFlag(*options), DarwinNamesFlag(*options)},
      .examples = {{"gpukit pmda pmns --darwin-names", "With darwin.gpu.util and so on"}},
      .run = [options] { return PrintNames(*options); }};
  commands.push_back(
      {.name = "pmda",
       .summary = "Be an agent of Performance Co-Pilot",
       .description = "pmcd starts this command, and talks to it on standard input and output.",
       .flags = with_sampling_flags(
           {DomainFlag(*options),
            {"--log", "FILE", "Write messages here, not to standard error", &options->log}}),
       .examples = {{"gpukit pmda install --max-age 5s",
                     "Have this machine's pmcd start the agent, with this flag; needs root"}},
       .subcommands = {std::move(install), std::move(remove), std::move(pmns)},
       .run = [options, &read] { return RunAgent(*options, read); }});
}

}  // namespace gpukit
