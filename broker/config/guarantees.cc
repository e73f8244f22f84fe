#include "broker/config/guarantees.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "absl/strings/str_cat.h"
#include "platform/size.h"

namespace gpukit::broker {
namespace {

constexpr size_t kColumns = 4096;  // For 1024 tenants, and their workers that are leaving.
constexpr size_t kRows = 64;

struct Row {
  std::atomic<uint32_t> gpu_id;  // 0 while it is free.
  std::atomic<uint64_t> spare;
};

}  // namespace

// It starts as zeros, and costs only the pages that are touched.
struct SpareTable::Shared {
  size_t RowOf(uint32_t gpu_id) const {
    return std::ranges::find(rows, gpu_id, [](const Row& row) { return row.gpu_id.load(); }) -
           rows.begin();
  }

  std::atomic<uint32_t> columns;
  std::array<Row, kRows> rows;
  std::array<std::array<std::atomic<uint64_t>, kColumns>, kRows> held;
};

class SpareTable::Column final : public SpareMemory {
 public:
  Column(SpareTable& table, size_t index) : table_(table), shared_(*table.shared_), index_(index) {}

  ~Column() override {
    for (size_t row = 0; row < kRows && shared_.rows[row].gpu_id != 0; ++row) {
      shared_.held[row][index_] = 0;
    }
    table_.taken_[index_] = false;
  }

  void Hold(uint32_t gpu_id, uint64_t bytes) override {
    if (const size_t row = shared_.RowOf(gpu_id); row < kRows) shared_.held[row][index_] = bytes;
  }

  uint64_t Left(uint32_t gpu_id) const override {
    const size_t row = shared_.RowOf(gpu_id);
    uint64_t left = row < kRows ? shared_.rows[row].spare.load() : UINT64_MAX;
    if (left == UINT64_MAX) return left;
    for (size_t i = 0; i < std::min<size_t>(shared_.columns, kColumns); ++i) {
      if (i != index_) left -= std::min<uint64_t>(left, shared_.held[row][i]);
    }
    return left;
  }

 private:
  SpareTable& table_;
  Shared& shared_;
  const size_t index_;
};

absl::Status PlanGuarantees(Plan& plan, const Capacity& capacity) {
  for (const Plan::Entry& entry : plan.tenants) {
    const uint64_t guaranteed = entry.tenant.settings.limits.guaranteed_bytes.value_or(0);
    if (guaranteed == 0) continue;
    for (const rm::GpuInfo& gpu : entry.tenant.gpus) {
      const std::optional<uint64_t> size = capacity(gpu);
      if (!size) continue;  // The card has failed, and nobody can allocate on it.
      uint64_t& spare = plan.spare_bytes.try_emplace(gpu.gpu_id, *size).first->second;
      if (guaranteed > spare) {
        return absl::InvalidArgumentError(absl::StrCat(entry.origin, "guaranteed_memory: only ",
                                                       FormatSize(spare >> 20 << 20), " of ",
                                                       gpu.pci_address, " are left to guarantee"));
      }
      spare -= guaranteed;
    }
  }
  return absl::OkStatus();
}

SpareTable::SpareTable()
    : shared_([] {
        void* const pages = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        return pages == MAP_FAILED ? nullptr : static_cast<Shared*>(pages);
      }()) {}

SpareTable::~SpareTable() {
  if (shared_ != nullptr) munmap(shared_, sizeof(Shared));
}

void SpareTable::Update(const std::vector<rm::GpuInfo>& gpus,
                        const std::map<uint32_t, uint64_t>& spare_bytes) {
  if (shared_ == nullptr) return;
  for (const rm::GpuInfo& gpu : gpus) {
    const size_t row = std::min(shared_->RowOf(gpu.gpu_id), shared_->RowOf(0));
    if (row == kRows) continue;
    const auto found = spare_bytes.find(gpu.gpu_id);
    shared_->rows[row].spare = found == spare_bytes.end() ? UINT64_MAX : found->second;
    shared_->rows[row].gpu_id = gpu.gpu_id;
  }
}

std::unique_ptr<SpareMemory> SpareTable::Join() {
  const size_t index = std::find(taken_.begin(), taken_.end(), false) - taken_.begin();
  if (shared_ == nullptr || index == kColumns) return nullptr;
  taken_.resize(std::max(taken_.size(), index + 1));
  taken_[index] = true;
  shared_->columns = taken_.size();
  return std::make_unique<Column>(*this, index);
}

}  // namespace gpukit::broker
