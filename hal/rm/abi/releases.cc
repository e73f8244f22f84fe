// Which table serves which driver.

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/built_in.h"
#include "hal/rm/abi/unpack.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::rm {
namespace {

// Earlier branches changed their structs from one patch release to the next.
constexpr uint32_t kFirstSteadyBranch = 570;
constexpr size_t kMostFileBytes = 8 << 20;

struct Shelf {
  Mutex mutex;
  const std::unique_ptr<Tables> built_in = *Tables::Parse(BuiltInTables());
  std::map<std::string, std::unique_ptr<Tables>> files GUARDED_BY(mutex);
};

Shelf& TheShelf() {
  static auto* const kShelf = new Shelf;
  return *kShelf;
}

// Empty unless it is two or three numbers with dots between them.
std::vector<uint32_t> NumbersOf(std::string_view version) {
  std::vector<uint32_t> numbers;
  for (const std::string_view part : absl::StrSplit(version, '.')) {
    if (part.size() > 6 || !std::ranges::all_of(part, absl::ascii_isdigit) ||
        !absl::SimpleAtoi(part, &numbers.emplace_back())) {
      return {};
    }
  }
  return numbers.size() == 2 || numbers.size() == 3 ? numbers : std::vector<uint32_t>();
}

std::string_view Setting(const char* name, std::string_view otherwise) {
  const char* const value = std::getenv(name);
  return value == nullptr || *value == '\0' ? otherwise : value;
}

// Null if it has no table of that release.
absl::StatusOr<const Abi*> Exact(Tables& tables, std::string_view version) {
  const auto found = std::ranges::find(tables.releases(), version, &Tables::Release::version);
  return found == tables.releases().end() ? nullptr : tables.Unpack(*found);
}

// Null if there is no such file.
absl::StatusOr<const Abi*> FromFile(Shelf& shelf, const std::string& path, std::string_view version)
    REQUIRES(shelf.mutex) {
  if (const auto& loaded = shelf.files[path]) return Exact(*loaded, version);
  const FileText file = Directory(path.starts_with('/') ? "/" : ".").Read(path, kMostFileBytes);
  if (file.error == ENOENT || file.error == ENOTDIR) return nullptr;
  if (file.error != 0) return absl::UnknownError(ErrorText(file.error));
  absl::StatusOr<std::unique_ptr<Tables>> tables = Tables::Parse(file.text);
  if (!tables.ok()) return tables.status();
  const absl::StatusOr<const Abi*> abi = Exact(**tables, version);
  if (abi.ok() && *abi == nullptr) return absl::DataLossError("it is another release's table");
  if (abi.ok()) shelf.files[path] = *std::move(tables);
  return abi;
}

}  // namespace

absl::StatusOr<const Abi*> Abi::ForVersion(std::string_view version) {
  const std::vector<uint32_t> wanted = NumbersOf(version);
  if (wanted.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "'", absl::CHexEscape(version), "' is not a version of NVIDIA's driver, such as 580.142"));
  }
  Shelf& shelf = TheShelf();
  const MutexLock lock(shelf.mutex);
  absl::StatusOr<const Abi*> abi = Exact(*shelf.built_in, version);
  if (!abi.ok() || *abi != nullptr) return abi;

  const std::string path =
      absl::StrCat(Setting("GPUKIT_ABI_DIR", "/etc/gpukit/abi"), "/", version, ".json");
  const std::string command = absl::StrCat("tools/abi/generate --output ", path, " ", version);
  abi = FromFile(shelf, path, version);
  if (!abi.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat(path, ": ", abi.status().message(), "; make it anew with: ", command));
  }
  if (*abi != nullptr) return abi;

  const Tables::Release* nearest = nullptr;
  for (const Tables::Release& release : shelf.built_in->releases()) {
    const std::vector<uint32_t> numbers = NumbersOf(release.version);
    if (numbers[0] == wanted[0] && numbers <= wanted) nearest = &release;
  }
  const bool may_stand_in = nearest != nullptr && wanted[0] >= kFirstSteadyBranch;
  bool insists = true;
  if (!absl::SimpleAtob(Setting("GPUKIT_ABI_EXACT", "0"), &insists)) insists = true;
  if (may_stand_in && !insists) return shelf.built_in->Unpack(*nearest);
  return absl::FailedPreconditionError(
      absl::StrCat("NVIDIA driver version '", version, "' is not supported",
                   may_stand_in ? " with GPUKIT_ABI_EXACT" : "",
                   "; in gpukit's source, make its table with: ", command));
}

std::vector<std::string_view> Abi::Versions() {
  std::vector<std::string_view> versions;
  for (const Tables::Release& release : TheShelf().built_in->releases()) {
    versions.push_back(release.version);
  }
  return versions;
}

std::vector<std::string_view> Abi::DistinctVersions() {
  std::vector<std::string_view> versions;
  std::set<uint64_t> seen;
  for (const Tables::Release& release : TheShelf().built_in->releases()) {
    if (seen.insert(release.table).second) versions.push_back(release.version);
  }
  return versions;
}

std::string Abi::StandInNote(std::string_view driver_version) const {
  if (driver_version == version_) return "";
  return absl::StrCat("driver ", driver_version,
                      " has no table of its own, and is served with that of ", version_,
                      "; GPUKIT_ABI_EXACT=1 forbids that");
}

}  // namespace gpukit::rm
