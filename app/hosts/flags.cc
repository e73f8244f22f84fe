#include "app/hosts/flags.h"

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <string_view>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "platform/http_client/http_client.h"
#include "platform/http_token/http_token.h"

namespace gpukit {
namespace {

absl::Status Blame(std::string_view flag, const absl::Status& status) {
  return absl::InvalidArgumentError(absl::StrCat(flag, ": ", status.message()));
}

absl::Status AddFile(const std::string& path, HostList& list) {
  constexpr size_t kMostBytes = 1 << 20;
  const auto close = [](std::FILE* open) { std::fclose(open); };
  std::string text(kMostBytes + 1, '\0');
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    return absl::InvalidArgumentError(std::generic_category().message(errno));
  }
  if (text.size() <= kMostBytes) return list.AddLines(text);
  return absl::InvalidArgumentError(
      absl::StrCat("it is larger than 1 MiB; give at most ", HostList::kMostHosts, " hosts"));
}

}  // namespace

void AddHostFlags(HostOptions& options, std::vector<Flag>& flags) {
  flags.insert(
      flags.end(),
      {{"--host", "URL",
        "Show another machine's 'gpukit serve', not this machine: HOST, HOST:PORT or an http or "
        "https URL; repeatable",
        &options.addresses},
       {.name = "--hosts",
        .value_name = "FILE",
        .help = "Show the machines in this file, one a line; repeatable, up to 1000 in all",
        .target = &options.files,
        .keeps_commas = true},
       {"--token-file", "FILE", "Send the bearer token in this file to every host",
        &options.token_file},
       {"--tls-ca", "FILE",
        "Trust these PEM certificates, not the system's, and take https for a host without a "
        "scheme",
        &options.ca_file}});
}

absl::StatusOr<std::vector<Host>> ReadHosts(const HostOptions& options, const ReadOptions& read) {
  if (options.addresses.empty() && options.files.empty()) {
    if (options.token_file.empty() && options.ca_file.empty()) return std::vector<Host>();
    return absl::InvalidArgumentError("--token-file and --tls-ca go only with --host or --hosts");
  }
  if (read.demo || !read.root.empty() || !read.replay.empty() || !read.tenants.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(options.files.empty() ? "--host" : "--hosts",
                     " goes with none of --demo, --root, --replay and --tenants"));
  }
  if (absl::Status status = CheckReadFlags(read); !status.ok()) return status;
  const absl::StatusOr<std::string> token = ReadHttpToken(options.token_file);
  if (!token.ok()) return Blame("--token-file", token.status());
  const absl::Status ca = options.ca_file.empty() ? absl::OkStatus() : CheckCaFile(options.ca_file);
  if (!ca.ok()) return Blame("--tls-ca", ca);

  HostList list({*token, options.ca_file});
  for (const std::string& address : options.addresses) {
    if (const absl::Status status = list.Add(address); !status.ok()) return Blame("--host", status);
  }
  for (const std::string& file : options.files) {
    if (const absl::Status status = AddFile(file, list); !status.ok())
      return Blame("--hosts " + file, status);
  }
  return list.hosts();
}

}  // namespace gpukit
