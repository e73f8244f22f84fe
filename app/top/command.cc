#include "app/top/command.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "app/top/feed_state.h"
#include "app/top/feeds.h"
#include "app/top/player.h"
#include "app/top/screen.h"
#include "platform/http_client/http_client.h"
#include "platform/http_token/http_token.h"
#include "platform/system.h"
#include "platform/terminal/terminal.h"
#include "sampler/source.h"
#include "sampler/worker_pool.h"

namespace gpukit {
namespace {

using top::FeedState;
using top::Host;

// A feed owns all that it uses, since one that hangs is left behind.
using Feeds = std::vector<std::function<void()>>;

constexpr uint16_t kServePort = 9835;
constexpr size_t kMostHosts = 64;

struct TopOptions {
  std::chrono::nanoseconds interval = std::chrono::seconds(1);
  std::vector<std::string> hosts;
  std::string token_file;
  std::string ca_file;
  bool ascii = false;
};

absl::StatusOr<HttpCredentials> ReadCredentials(const TopOptions& options) {
  if (options.hosts.empty() && !(options.token_file.empty() && options.ca_file.empty())) {
    return absl::InvalidArgumentError("--token-file and --tls-ca go only with --host");
  }
  const absl::StatusOr<std::string> token = ReadHttpToken(options.token_file);
  if (!token.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("--token-file: ", token.status().message()));
  }
  const absl::Status ca = options.ca_file.empty() ? absl::OkStatus() : CheckCaFile(options.ca_file);
  if (!ca.ok()) return absl::InvalidArgumentError(absl::StrCat("--tls-ca: ", ca.message()));
  return HttpCredentials{*token, options.ca_file};
}

absl::StatusOr<std::vector<Host>> ParseHosts(const std::vector<std::string>& typed,
                                             const HttpCredentials& credentials) {
  if (typed.size() > kMostHosts) {
    return absl::InvalidArgumentError(absl::StrCat("--host: give at most ", kMostHosts));
  }
  std::vector<Host> hosts;
  for (const std::string& text : typed) {
    absl::StatusOr<Url> url = ParseUrl(text, kServePort);
    if (!url.ok())
      return absl::InvalidArgumentError(absl::StrCat("--host: ", url.status().message()));
    // Whoever names an authority expects TLS, and must not send the token without it by a slip.
    if (!credentials.ca_file.empty() && !absl::StrContains(text, "://")) url->tls = true;
    // People paste the addresses that they know.
    if (url->path.ends_with("/snapshot") || url->path.ends_with("/metrics")) {
      url->path.erase(url->path.rfind('/'));
    }
    std::string address = absl::StrContains(url->host, ':') ? "[" + url->host + "]" : url->host;
    if (url->port != kServePort) absl::StrAppend(&address, ":", url->port);
    address += url->path;
    url->path += "/snapshot";
    if (std::ranges::count(hosts, *url, &Host::url) == 0)
      hosts.push_back({address, *url, credentials});
  }
  return hosts;
}

absl::StatusOr<Feeds> OpenFeeds(const std::vector<Host>& hosts, ReadOptions read,
                                const std::shared_ptr<FeedState>& state) {
  Feeds feeds;
  for (const Host& host : hosts) {
    feeds.emplace_back([host, gpus = read.gpus, place = feeds.size(), state] {
      FeedFromHost(host, gpus, place, *state);
    });
  }
  if (!feeds.empty()) return feeds;

  if (!read.replay.empty()) {
    auto player = top::Player::Open(read, *state);
    if (!player.ok()) return player.status();
    return Feeds{[shared = std::shared_ptr(*std::move(player)), state] { shared->Run(); }};
  }
  read.log = [state](std::string_view message) { state->Log(message); };
  auto source = OpenSource(read);
  if (!source.ok()) return source.status();
  return Feeds{
      [shared = std::shared_ptr(*std::move(source)), state] { FeedFromSource(*shared, *state); }};
}

absl::Status Show(Feeds feeds, FeedState& state, const TopOptions& options) {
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
  RunScreen(state, {.color = WantsColor(), .unicode = !options.ascii && TerminalShowsUnicode()});
  return *state.outcome();
}

absl::Status Top(const TopOptions& options, const ReadOptions& read) {
  if (absl::Status status = CheckReadFlags(read); !status.ok()) return status;
  if (options.interval < std::chrono::milliseconds(10)) {
    return absl::InvalidArgumentError("--interval must be at least 10ms");
  }
  if (!options.hosts.empty() &&
      (read.demo || !read.root.empty() || !read.replay.empty() || !read.tenants.empty())) {
    return absl::InvalidArgumentError(
        "--host goes with none of --demo, --root, --replay and --tenants");
  }
  const absl::StatusOr<HttpCredentials> credentials = ReadCredentials(options);
  if (!credentials.ok()) return credentials.status();
  const absl::StatusOr<std::vector<Host>> hosts = ParseHosts(options.hosts, *credentials);
  if (!hosts.ok()) return hosts.status();

  std::vector<std::string> addresses(std::max<size_t>(hosts->size(), 1));
  std::ranges::transform(*hosts, addresses.begin(), &Host::address);
  const auto state = std::make_shared<FeedState>(addresses, options.interval, !read.replay.empty());
  absl::StatusOr<Feeds> feeds = OpenFeeds(*hosts, read, state);
  absl::Status status = feeds.ok() ? Show(*std::move(feeds), *state, options) : feeds.status();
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
                {"--host", "URL",
                 "Show another machine's 'gpukit serve', not this machine: HOST, HOST:PORT or an "
                 "http or https URL; repeatable",
                 &options->hosts},
                {"--token-file", "FILE", "Send the bearer token in this file to every host",
                 &options->token_file},
                {"--tls-ca", "FILE",
                 "Trust these PEM certificates, not the system's, and take https for a host "
                 "without a scheme",
                 &options->ca_file},
                {"--ascii", "", "Draw with ASCII only; the default where the locale is not UTF-8",
                 &options->ascii}},
      .examples = {{"gpukit top", "This machine"},
                   {"gpukit top --demo", "Made-up GPUs"},
                   {"gpukit top --host node1 --host node2:9000", "Two other machines"},
                   {"gpukit top --replay night.gpukit", "A recording, with pause and seek"}},
      .run = [options, &read] { return Top(*options, read); }};
  AddReadFlags(read, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
