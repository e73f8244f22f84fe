#include "app/serve/command.h"

#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "app/serve/routes.h"
#include "platform/console.h"
#include "platform/http_server/http_server.h"
#include "platform/http_token/http_token.h"
#include "platform/system.h"
#include "sampler/snapshot_cache.h"

namespace gpukit {
namespace {

struct ServeOptions {
  std::string listen = "127.0.0.1:9835";
  std::string compat;
  std::string certificate_file;
  std::string key_file;
  std::string token_file;
  SnapshotCache::Options cache;
  Routes::Options routes;
};

absl::Status Serve(const ServeOptions& options, const ReadOptions& read) {
  const absl::StatusOr<ListenAddress> address = ParseListenAddress(options.listen);
  if (!address.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("--listen: ", address.status().message()));
  }
  const bool tls = !options.certificate_file.empty();
  if (tls == options.key_file.empty()) {
    return absl::InvalidArgumentError("give both --tls-cert and --tls-key, or neither");
  }
  const absl::StatusOr<std::string> token = ReadHttpToken(options.token_file);
  if (!token.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("--token-file: ", token.status().message()));
  }
  auto source = OpenSource(read);
  if (!source.ok()) return source.status();
  const auto server = HttpServer::Listen(*address, {.certificate_file = options.certificate_file,
                                                    .key_file = options.key_file,
                                                    .token = *token,
                                                    .open_path = "/healthz"});
  if (!server.ok()) return server.status();

  SnapshotCache cache(*std::move(source), options.cache);
  if (absl::Status status = cache.AwaitStart(); !status.ok()) return status;
  Routes::Options route_options = options.routes;
  route_options.dcgm = options.compat == "dcgm";
  Routes routes(cache, **server, route_options);
  CatchStopSignals();
  Log(absl::StrCat("listening on ", tls ? "https" : "http", "://", (*server)->address()));
  return (*server)->Run([&](std::string_view path) { return routes.Answer(path); });
}

}  // namespace

void AddServeCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<ServeOptions>();
  Command command = {
      .name = "serve",
      .summary = "Serve the GPUs' values over HTTP, to Prometheus and to gpukit top",
      .description =
          "/metrics has Prometheus series, /snapshot has JSON, and /healthz answers ok. The GPUs "
          "are read only when somebody asks. Without --token-file, anybody who reaches the port "
          "may ask.",
      .flags = {{"--listen", "HOST:PORT",
                 "Where to listen (default 127.0.0.1:9835); port 0 takes a free one",
                 &options->listen},
                {"--tls-cert", "FILE", "Serve HTTPS with this PEM certificate and its chain",
                 &options->certificate_file},
                {"--tls-key", "FILE", "The certificate's PEM key", &options->key_file},
                {"--token-file", "FILE",
                 "Ask for the bearer token in this file, except at /healthz", &options->token_file},
                {"--max-age", "TIME",
                 "Share a sample among requests for up to this long (default 1s; 0 reads afresh "
                 "for each)",
                 &options->cache.max_age},
                {"--processes", "", "Add series for each process to /metrics",
                 &options->routes.processes},
                {"--compat",
                 "EXPORTER",
                 "dcgm adds dcgm-exporter's series to /metrics",
                 &options->compat,
                 {"dcgm"}},
                {"--command-lines", "",
                 "Add the processes' command lines, with any secret in them, to /snapshot",
                 &options->routes.command_lines}},
      .examples = {{"gpukit serve", "For a Prometheus on this machine"},
                   {"gpukit serve --listen 0.0.0.0:9835 --processes",
                    "For the network, with each process, its container and its pod"},
                   {"gpukit serve --listen :9400 --compat dcgm", "In place of dcgm-exporter"}},
      .run = [options, &read] { return Serve(*options, read); }};
  AddReadFlags(read, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
