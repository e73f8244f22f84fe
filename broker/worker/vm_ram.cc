#include "broker/worker/vm_ram.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "broker/worker/guest_pages.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

constexpr uint64_t kHighRam = uint64_t{4} << 30;

// A part ends at the first multiple of the GPU's large page after this many runs.
constexpr size_t kRunsInPart = 32768;
constexpr uint64_t kLargePage = 2 << 20;

// Linux allows 65,530 mappings by default, so views of more runs than this take turns.
constexpr size_t kFewRuns = 128;
Mutex large_view;

// Turns a guest-physical address into an offset in the file. False if the run lies in the gap.
bool Locate(gpukit_run& run, uint64_t low_bytes) {
  if (run.offset < kHighRam) return run.offset <= low_bytes && run.length <= low_bytes - run.offset;
  run.offset -= kHighRam - low_bytes;
  return true;
}

}  // namespace

class VmRam::Scattered final : public GuestPages {
 public:
  Scattered(std::shared_ptr<const VmRam> ram, rm::Driver& driver, std::function<void()> on_end)
      : ram_(std::move(ram)), driver_(driver), on_end_(std::move(on_end)) {}
  Scattered(const Scattered&) = delete;
  Scattered& operator=(const Scattered&) = delete;
  ~Scattered() override { on_end_(); }

  void Add(gpukit_run run) {
    if (parts_.back().size() >= kRunsInPart) {
      const uint64_t rest = (kLargePage - size_ % kLargePage) % kLargePage;
      if (rest < run.length) {
        if (rest > 0) parts_.back().push_back({run.offset, rest});
        size_ += rest;
        run = {run.offset + rest, run.length - rest};
        parts_.emplace_back();
      }
    }
    parts_.back().push_back(run);
    size_ += run.length;
  }

  uint64_t size() const override { return size_; }
  size_t part_count() const override { return parts_.size(); }

  Part MapPart(size_t index) const override {
    const std::vector<gpukit_run>& runs = parts_[index];
    std::vector<std::span<uint8_t>> lasting;
    lasting.reserve(runs.size());
    for (const gpukit_run& run : runs)
      lasting.push_back(ram_->all_.subspan(run.offset, run.length));
    if (runs.size() == 1) return {lasting.front()};
    const auto view = std::make_shared<View>(driver_);
    if (runs.size() > kFewRuns) view->turn.emplace(large_view);
    view->bytes = MapSideBySide(runs, {&ram_->file_, 1});
    if (!view->bytes.empty()) driver_.NoteLastingView(view->bytes.data(), lasting);
    return {view->bytes, view};
  }

 private:
  struct View {
    explicit View(rm::Driver& its_driver) : driver(its_driver) {}
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View() {
      if (bytes.empty()) return;
      driver.NoteLastingView(bytes.data(), {});
      munmap(bytes.data(), bytes.size());
    }

    rm::Driver& driver;
    std::optional<MutexLock> turn;
    std::span<uint8_t> bytes;
  };

  const std::shared_ptr<const VmRam> ram_;
  rm::Driver& driver_;
  const std::function<void()> on_end_;
  std::vector<std::vector<gpukit_run>> parts_{1};
  uint64_t size_ = 0;
};

VmRam::VmRam(Descriptor file, uint64_t low_bytes)
    : file_(std::move(file)), low_bytes_(std::min(low_bytes, kHighRam)) {
  struct stat status = {};
  if (fstat(file_.get(), &status) != 0) return;
  const gpukit_run whole = {0, static_cast<uint64_t>(status.st_size)};
  if (CheckRuns({&whole, 1}, {&file_, 1}).ok()) all_ = MapSideBySide({&whole, 1}, {&file_, 1});
}

VmRam::~VmRam() {
  if (!all_.empty()) munmap(all_.data(), all_.size());
}

absl::StatusOr<std::shared_ptr<const GuestPages>> VmRam::Pages(std::vector<gpukit_run> runs,
                                                               rm::Driver& driver,
                                                               std::function<void()> on_end) const {
  const auto pages = std::make_shared<Scattered>(shared_from_this(), driver, std::move(on_end));
  const bool inside = std::ranges::all_of(runs, [&](gpukit_run& run) {
    return Locate(run, low_bytes_) && run.offset <= size() && run.length <= size() - run.offset;
  });
  if (const absl::Status status = CheckRuns(runs, {&file_, inside ? 1U : 0U}); !status.ok()) {
    return status;
  }
  for (const gpukit_run& run : runs) pages->Add(run);
  return pages;
}

}  // namespace gpukit::broker
