#include "app/top/command.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/hosts/flags.h"
#include "app/hosts/host_list.h"
#include "app/top/feed_state.h"
#include "app/top/feeds.h"
#include "app/top/player.h"
#include "app/top/screen.h"
#include "platform/http_client/connections.h"
#include "platform/system.h"
#include "platform/terminal/terminal.h"
#include "sampler/source.h"
#include "sampler/worker_pool.h"

namespace gpukit {
namespace {

using top::FeedState;

// A feed owns all that it uses, since one that hangs is left behind.
using Feeds = std::vector<std::function<void()>>;

// With more, the screen opens with a row for each host.
constexpr size_t kMostHostsByGpu = 16;

struct TopOptions {
  std::chrono::nanoseconds interval = std::chrono::seconds(1);
  HostOptions hosts;
  bool ascii = false;
};

absl::StatusOr<Feeds> OpenFeeds(const std::vector<Host>& hosts, ReadOptions read,
                                const std::shared_ptr<FeedState>& state) {
  Feeds feeds;
  for (const Host& host : hosts) {
    feeds.emplace_back([host, gpus = read.gpus, place = feeds.size(), count = hosts.size(), state] {
      FeedFromHost(host, gpus, place, count, *state);
    });
  }
  if (!feeds.empty()) {
    AllowConnections(hosts.size());
    feeds.emplace_back([state] { Govern(*state); });
    return feeds;
  }

  if (!read.replay.empty()) {
    auto player = top::Player::Open(read, *state);
    if (!player.ok()) return player.status();
    return Feeds{[shared = std::shared_ptr(*std::move(player)), state] { shared->Run(); }};
  }
  read.log = [state](std::string_view message) { state->Log(message); };
  auto source = OpenSource(read);
  if (!source.ok()) return source.status();
  return Feeds{[shared = std::shared_ptr(*std::move(source)), root = read.root, state] {
    FeedFromSource(*shared, root, *state);
  }};
}

absl::Status Show(Feeds feeds, FeedState& state, const TopOptions& options,
                  const std::string& root) {
  if (!HasTerminal()) {
    return absl::FailedPreconditionError(
        "top needs a terminal on standard input and output; for a stream, run 'gpukit --interval "
        "1s'");
  }
  CatchStopSignals();
  const TerminalRescue rescue;
  WorkerPool pool;
  for (auto& feed : feeds) pool.poster()(std::move(feed));
  pool.Widen();
  RunScreen(state, {.color = WantsColor(), .unicode = !options.ascii && TerminalShowsUnicode()},
            root);
  return *state.outcome();
}

absl::Status Top(const TopOptions& options, const ReadOptions& read) {
  if (options.interval < std::chrono::milliseconds(10)) {
    return absl::InvalidArgumentError("--interval must be at least 10ms");
  }
  const absl::StatusOr<std::vector<Host>> hosts = ReadHosts(options.hosts, read);
  if (!hosts.ok()) return hosts.status();

  std::vector<std::string> addresses(std::max<size_t>(hosts->size(), 1));
  std::ranges::transform(*hosts, addresses.begin(), &Host::address);
  const bool fleet = !options.hosts.files.empty() || hosts->size() > kMostHostsByGpu;
  const auto state =
      std::make_shared<FeedState>(addresses, options.interval, !read.replay.empty(), fleet);
  absl::StatusOr<Feeds> feeds = OpenFeeds(*hosts, read, state);
  absl::Status status =
      feeds.ok() ? Show(*std::move(feeds), *state, options, read.root) : feeds.status();
  for (const std::string& message : state->messages()) read.log(message);
  return status;
}

}  // namespace

void AddTopCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<TopOptions>();
  Command command = {
      .name = "top",
      .summary = "Watch GPUs and their processes on a live screen",
      .description =
          "Press ? for the keys, and q to quit. Messages are kept behind the key m, and "
          "go to standard error at the end.",
      .flags = {{"--interval", "TIME",
                 "The time between samples, or between the snapshots of a replay (default 1s)",
                 &options->interval},
                {"--ascii", "", "Draw with ASCII only; the default where the locale is not UTF-8",
                 &options->ascii}},
      .examples = {{"gpukit top", "This machine"},
                   {"gpukit top --demo", "Made-up GPUs"},
                   {"gpukit top --host node1 --host node2:9000", "Two other machines"},
                   {"gpukit top --hosts nodes.txt", "A fleet, with its problems first"},
                   {"gpukit top --replay night.gpukit", "A recording, with pause and seek"}},
      .run = [options, &read] { return Top(*options, read); }};
  AddReadFlags(read, command.flags);
  AddHostFlags(options->hosts, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
