#include "broker/trace/decode.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::trace {
namespace {

using rm::CallKind;
using rm::Role;

// NVOS54_FLAGS_FINN_SERIALIZED and NVOS64_FLAGS_FINN_SERIALIZED.
constexpr uint32_t kSerializedControl = 0x4;
constexpr uint32_t kSerializedAlloc = 0x1;

const rm::Field* StatusField(const rm::Call& call) {
  if (call.kind == CallKind::kUvm) return call.params->Find("rmStatus");
  if (call.number >= rm::NV_ESC_CARD_INFO) return nullptr;  // These fail with an errno.
  const rm::Field* status = call.params->Find("status");
  return status != nullptr ? status : call.params->Find("params.status");
}

class Decoder {
 public:
  Decoder(const rm::Abi& abi, const Event& event)
      : abi_(abi), event_(event), explained_(event.buffers.size()) {
    out_.layouts.resize(event.buffers.size());
  }

  Decoded Run() && {
    if (!Identify()) return std::move(out_);
    Select();
    for (uint32_t index = 0; index < event_.buffers.size(); ++index) {
      if (!explained_[index]) Block("no pointer leads to one of its buffers");
      const rm::Layout* layout = out_.layouts[index];
      if (layout == nullptr || layout->size == 0 || layout->special.empty()) continue;
      for (uint32_t base = 0; base < event_.buffers[index].before.size(); base += layout->size) {
        for (const rm::Field& field : layout->special) Walk(index, base, field);
      }
    }
    return std::move(out_);
  }

 private:
  void Block(std::string why) {
    if (out_.obstacle.empty()) out_.obstacle = std::move(why);
  }

  uint64_t Argument(std::string_view name) const {
    const rm::Field* field = out_.call->params->Find(name);
    return field == nullptr ? 0 : Load(event_.buffers[0].before, field->offset, field->size);
  }

  // True if there is an argument to look into.
  bool Identify() {
    const bool uvm = event_.node.kind == rm::Node::Kind::kUvm;
    size_t size = rm::EscapeSize(event_.request);
    out_.number = uvm ? event_.request : rm::EscapeNumber(event_.request);
    out_.call = uvm ? abi_.Find(CallKind::kUvm, out_.number)
                    : abi_.FindEscape(out_.number, rm::EscapeSize(event_.request));
    if (out_.call == nullptr) {
      Block("the ABI table does not describe it");
      return false;
    }
    if (uvm) size = out_.call->params == nullptr ? 0 : out_.call->params->size;
    if (size != (event_.buffers.empty() ? 0 : event_.buffers[0].before.size())) {
      Block(absl::StrCat("it does not come with its argument of ", size, " bytes"));
      return false;
    }
    if (size == 0) return false;
    out_.layouts[0] = out_.call->params;
    out_.status = StatusField(*out_.call);
    explained_[0] = true;
    return true;
  }

  void Select() {
    const rm::Call& call = *out_.call;
    if (call.kind == CallKind::kEscape && call.number == rm::NV_ESC_RM_ALLOC_MEMORY &&
        Argument("params.hClass") == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) {
      Block("it pins the program's own pages");
    }
    // The table calls these data, but UVM may take them for the calling process's own pages.
    if (call.kind == CallKind::kUvm &&
        (Argument("base") | Argument("requestedBase") | Argument("semaphoreAddress")) != 0) {
      Block("it names a range of the program's addresses");
    }
    if (call.selector_offset == rm::kNoOffset) return;
    const auto number =
        static_cast<uint32_t>(Load(event_.buffers[0].before, call.selector_offset, 4));
    out_.selected = number;
    selected_ = abi_.Find(call.selector, number);
    if (selected_ == nullptr) Block("the ABI table does not describe it");
    const uint32_t serialized =
        call.selector == CallKind::kControl ? kSerializedControl : kSerializedAlloc;
    if ((Argument("flags") & serialized) != 0) Block("its parameters are serialized");
  }

  void Walk(uint32_t index, uint32_t base, const rm::Field& field) {
    const Bytes& bytes = event_.buffers[index].before;
    if (!IsPresent(field, bytes, base)) return;
    for (uint32_t i = 0; i < field.count; ++i) {
      Slot slot = {&field, index, base + field.offset + i * field.stride};
      const uint64_t value = slot.Get(bytes);
      if (field.role == Role::kClient && index == 0 && !client_) {
        client_ = static_cast<uint32_t>(value);
      } else if (field.role == Role::kObject) {
        slot.client = ClientOf(slot, base, i);
      } else if (field.role == Role::kPointer && value != 0) {
        Follow(slot, base);
      } else if (field.role == Role::kAddress && field.direction == rm::Direction::kIn &&
                 value != 0 && field.name != "szName") {  // Which the driver never reads.
        Block(absl::StrCat(field.name, " is an address in the program"));
      }
      out_.slots.push_back(slot);
    }
  }

  uint32_t ClientOf(const Slot& slot, uint32_t base, uint32_t element) const {
    const uint32_t offset = slot.field->client_offset;
    if (offset == rm::kNoOffset) return client_.value_or(0);
    const auto& special = out_.layouts[slot.buffer]->special;
    const auto owner = std::ranges::find(special, offset, &rm::Field::offset);
    const uint32_t step = owner != special.end() && element < owner->count ? owner->stride : 0;
    const uint64_t client =
        Load(event_.buffers[slot.buffer].before, base + offset + element * step, 4);
    return client != 0 ? static_cast<uint32_t>(client) : client_.value_or(0);
  }

  void Follow(const Slot& pointer, uint32_t base) {
    const rm::Field& field = *pointer.field;
    const bool has_length = field.length_offset != rm::kNoOffset;
    const uint64_t length =
        has_length ? Load(event_.buffers[pointer.buffer].before, base + field.length_offset, 4) : 1;
    const rm::Layout* layout = field.target;
    uint64_t size = length * field.element_size;
    if (field.element_size == 0) {
      if (selected_ == nullptr) return;
      layout = selected_->params;
      size = layout == nullptr ? 0 : layout->size;
      if (selected_->flat) size = length;
      if (selected_->kind == CallKind::kControl && size != length) {
        Block(absl::StrCat("its parameters have ", size, " bytes in this driver, not ", length));
        return;
      }
    }
    if (size == 0) return;
    for (size_t i = pointer.buffer + 1; i < event_.buffers.size(); ++i) {
      const Buffer& buffer = event_.buffers[i];
      if (buffer.parent == pointer.buffer && buffer.offset == pointer.offset &&
          buffer.before.size() == size) {
        out_.layouts[i] = layout;
        explained_[i] = true;
        return;
      }
    }
    out_.gaps.push_back({pointer.buffer, pointer.offset, size});
    Block(absl::StrCat(field.name, " does not come with its ", size, " bytes"));
  }

  const rm::Abi& abi_;
  const Event& event_;
  std::vector<bool> explained_;
  const rm::Call* selected_ = nullptr;
  std::optional<uint32_t> client_;
  Decoded out_;
};

}  // namespace

Decoded Decode(const rm::Abi& abi, const Event& event) { return Decoder(abi, event).Run(); }

std::optional<uint32_t> StatusOf(const Decoded& decoded, const Event& event) {
  if (decoded.status == nullptr || !event.has_reply || event.result < 0) return std::nullopt;
  return static_cast<uint32_t>(Load(event.buffers[0].after, decoded.status->offset, 4));
}

bool Succeeded(const Decoded& decoded, const Event& event) {
  return event.result >= 0 && StatusOf(decoded, event).value_or(rm::NV_OK) == rm::NV_OK;
}

}  // namespace gpukit::trace
