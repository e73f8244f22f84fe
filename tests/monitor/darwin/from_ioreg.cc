// Prints the snapshot JSON that gpukit would print on the Mac whose `ioreg -l` dump is given.

#include <array>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "exporters/json/writer.h"
#include "hal/darwin/backend.h"
#include "platform/console.h"
#include "sampler/live_source.h"
#include "tests/monitor/darwin/fake_iokit.h"
#include "tests/monitor/darwin/ioreg.h"

namespace gpukit::darwin {
namespace {

absl::StatusOr<std::string> ReadDump(const std::string& path) {
  constexpr size_t kLargestDump = size_t{256} << 20;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (file == nullptr) return absl::ErrnoToStatus(errno, path);
  std::string text;
  std::array<char, 1 << 16> block;
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block.data(), size);
    if (text.size() > kLargestDump) return absl::OutOfRangeError(path + ": larger than 256 MiB");
  }
  if (std::ferror(file.get()) != 0) return absl::ErrnoToStatus(errno, path);
  return text;
}

absl::Status PrintSnapshot(const std::string& path, FakeMac mac) {
  const absl::StatusOr<std::string> text = ReadDump(path);
  if (!text.ok()) return text.status();
  absl::StatusOr<Dump> dump = ParseIoreg(*text);
  if (!dump.ok()) return absl::UnknownError(absl::StrCat(path, ": ", dump.status().message()));
  if (dump->cut) Log(path + ": lines are cut, so values may be missing; use `ioreg -l -w0`");
  mac.registry = *std::move(dump);
  InstallFakeMac(std::move(mac));

  LiveSource source({MakeIoKitBackend(FakeLibraries())}, {.timeout = std::chrono::minutes(1)});
  const absl::StatusOr<Snapshot> snapshot = source.Next();
  return snapshot.ok() ? WriteOutput(ToJson(*snapshot)) : snapshot.status();
}

}  // namespace
}  // namespace gpukit::darwin

int main(int argc, char** argv) {
  gpukit::darwin::FakeMac mac;
  if (argc != 2 && !(argc == 3 && absl::SimpleAtoi(argv[2], &mac.memory_bytes.emplace()))) {
    gpukit::Log("usage: from_ioreg FILE [MEMORY_BYTES], where FILE holds `ioreg -l -w0`");
    return 2;
  }
  std::string path = argv[1];
  // `bazel run` starts its program in another folder.
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  if (folder != nullptr && !path.starts_with('/')) path = absl::StrCat(folder, "/", path);

  const absl::Status status = gpukit::darwin::PrintSnapshot(path, std::move(mac));
  if (!status.ok()) gpukit::Log(status.message());
  return status.ok() ? 0 : 1;
}
