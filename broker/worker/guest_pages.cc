#include "broker/worker/guest_pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace gpukit::broker {
namespace {

constexpr uint64_t kMostBytes = uint64_t{1} << 44;

std::atomic<size_t> runs_mapped = 0;

class MappedRuns final : public GuestPages {
 public:
  MappedRuns(size_t runs, std::function<void()> on_end) : runs_(runs), on_end_(std::move(on_end)) {
    runs_mapped += runs_;
  }
  MappedRuns(const MappedRuns&) = delete;
  MappedRuns& operator=(const MappedRuns&) = delete;

  ~MappedRuns() override {
    if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
    runs_mapped -= runs_;
    if (on_end_) on_end_();
  }

  uint64_t size() const override { return bytes_.size(); }
  Part MapPart(size_t /*index*/) const override { return {bytes_}; }

  void Keep(std::span<uint8_t> view) { bytes_ = view; }

 private:
  const size_t runs_;
  const std::function<void()> on_end_;
  std::span<uint8_t> bytes_;
};

// Only shared memory has seals to ask for. Another kind of file could stall the driver, or be a
// device.
uint64_t SharedMemorySize(const Descriptor& file) {
  constexpr int kGetSeals = 1034;
  struct stat status = {};
  if (fcntl(file.get(), kGetSeals) < 0 || fstat(file.get(), &status) != 0) return 0;
  return (static_cast<uint64_t>(status.st_size) + kPageBytes - 1) / kPageBytes * kPageBytes;
}

}  // namespace

absl::Status CheckRuns(std::span<const gpukit_run> runs, std::span<const Descriptor> files) {
  std::vector<uint64_t> sizes;
  for (const Descriptor& file : files) sizes.push_back(SharedMemorySize(file));
  uint64_t total = 0;
  for (const gpukit_run& run : runs) {
    const uint64_t size = run.descriptor < sizes.size() ? sizes[run.descriptor] : 0;
    if (run.length == 0 || (run.offset | run.length) % kPageBytes != 0 || run.offset > size ||
        run.length > size - run.offset || run.length > kMostBytes - total) {
      return absl::InvalidArgumentError("a run is not whole pages of the guest's memory");
    }
    total += run.length;
  }
  return total == 0 ? absl::InvalidArgumentError("it has no pages") : absl::OkStatus();
}

std::span<uint8_t> MapSideBySide(std::span<const gpukit_run> runs,
                                 std::span<const Descriptor> files) {
  size_t size = 0;
  for (const gpukit_run& run : runs) size += run.length;
  void* const start =
      mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return {};
  auto* at = static_cast<uint8_t*>(start);
  for (const gpukit_run& run : runs) {
    if (mmap(at, run.length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
             files[run.descriptor].get(), static_cast<off_t>(run.offset)) == MAP_FAILED) {
      munmap(start, size);
      return {};
    }
    at += run.length;
  }
  return {static_cast<uint8_t*>(start), size};
}

absl::StatusOr<std::shared_ptr<const GuestPages>> MapRuns(std::span<const gpukit_run> runs,
                                                          std::span<const Descriptor> files,
                                                          std::function<void()> on_end) {
  const auto pages = std::make_shared<MappedRuns>(runs.size(), std::move(on_end));
  if (runs_mapped > kMostRuns) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the tenant's pinned pages would lie in more than ", kMostRuns, " pieces"));
  }
  if (const absl::Status status = CheckRuns(runs, files); !status.ok()) return status;
  pages->Keep(MapSideBySide(runs, files));
  if (pages->size() == 0) {
    return absl::ResourceExhaustedError("its pages cannot be mapped: " + ErrorText(errno));
  }
  return pages;
}

}  // namespace gpukit::broker
