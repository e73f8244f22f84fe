#include "hal/rm/abi/walk.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::rm {
namespace {

constexpr uint32_t kIoctlType = 'F';

// NVOS54_FLAGS_FINN_SERIALIZED and NVOS64_FLAGS_FINN_SERIALIZED.
constexpr uint32_t kSerializedControl = 0x4;
constexpr uint32_t kSerializedAlloc = 0x1;

Denial Malformed() { return {"its buffers are not those that the ABI table describes"}; }

class Walker {
 public:
  Walker(const Abi& abi, Walk& walk) : abi_(abi), walk_(walk) {}

  void Run(bool uvm, uint32_t request) {
    if (!Identify(uvm, request)) return;
    if (walk_.call->selector_offset != kNoOffset) Select();
    for (uint32_t index = 0; index < walk_.buffers.size(); ++index) {
      const Walk::Buffer& buffer = walk_.buffers[index];
      if (!buffer.explained && walk_.gaps.empty()) Note(Malformed());
      if (buffer.layout == nullptr || buffer.layout->special.empty()) continue;
      for (uint32_t base = 0; base < buffer.bytes.size(); base += buffer.layout->size) {
        for (const Field& field : buffer.layout->special) Visit(index, base, field);
      }
    }
  }

 private:
  void Note(Denial flaw) {
    if (!walk_.flaw) walk_.flaw = std::move(flaw);
  }

  void NoteUnlisted(std::string_view otherwise, uint32_t status, int error) {
    const std::string_view why = WhyRefused(walk_.kind, walk_.number);
    Note({std::string(why.empty() ? otherwise : why), status, error});
  }

  // True if there is an argument to look into.
  bool Identify(bool uvm, uint32_t request) {
    const size_t given = walk_.buffers.empty() ? 0 : walk_.buffers[0].bytes.size();
    walk_.kind = uvm ? CallKind::kUvm : CallKind::kEscape;
    walk_.number = uvm ? request : EscapeNumber(request);
    walk_.size = uvm ? static_cast<uint32_t>(given) : EscapeSize(request);
    // The driver ignores the type, so that it would take a terminal's request for one of its own.
    if (!uvm && ((request >> 8) & 0xff) != kIoctlType) {
      Note({"its type is not NVIDIA's", 0, ENOTTY});
      return false;
    }
    const Call* const call = walk_.call =
        uvm ? abi_.Find(walk_.kind, walk_.number) : abi_.FindEscape(walk_.number, walk_.size);
    if (call == nullptr) {
      NoteUnlisted(uvm ? "it is not an allowed call" : "it is not an allowed call at this size", 0,
                   uvm ? ENOSYS : EINVAL);
    } else if (uvm) {
      walk_.size = call->params == nullptr ? 0 : call->params->size;
    }
    if (given == 0 && walk_.size != 0) {
      walk_.gaps.push_back({.size = walk_.size});
    } else if (given != walk_.size || (given == 0 && !walk_.buffers.empty())) {
      Note(Malformed());
    }
    if (call == nullptr || given != walk_.size || given == 0) return false;
    walk_.buffers[0].explained = true;
    walk_.buffers[0].layout = call->params;
    walk_.status = call->status;
    return true;
  }

  void Select() {
    const Params argument = walk_.Argument();
    const bool is_class = walk_.call->selector == CallKind::kClass;
    walk_.kind = walk_.call->selector;
    walk_.number = WordAt(0, walk_.call->selector_offset);
    walk_.size = argument.Get("paramsSize");
    walk_.selected = abi_.Find(walk_.kind, walk_.number);
    if (walk_.selected == nullptr) {
      NoteUnlisted(is_class ? "it is not an allowed class" : "it is not an allowed control",
                   is_class ? NV_ERR_INVALID_CLASS : NV_ERR_NOT_SUPPORTED, EINVAL);
    }
    if ((argument.Get("flags") & (is_class ? kSerializedAlloc : kSerializedControl)) != 0) {
      Note({"serialized parameters are not supported", NV_ERR_NOT_SUPPORTED});
    }
  }

  uint32_t WordAt(uint32_t buffer, size_t offset) const {
    return static_cast<uint32_t>(LoadValue(&walk_.buffers[buffer].bytes[offset], 4));
  }

  void Visit(uint32_t buffer, uint32_t base, const Field& field) {
    if (!IsPresent(field, &walk_.buffers[buffer].bytes[base])) return;
    const bool read = field.direction != Direction::kOut && !field.ignored;
    for (uint32_t i = 0; i < field.count; ++i) {
      Walk::Slot slot = {&field, buffer, base + field.offset + i * field.stride, i};
      const uint64_t value = walk_.ValueOf(slot);
      if (field.role == Role::kObject && field.client_offset != kNoOffset) {
        slot.client = WordAt(buffer, base + field.client_offset + i * field.stride);
      } else if (field.role == Role::kPointer) {
        Follow(slot, base, value == 0);
      } else if (field.role == Role::kBounded && read && value > field.limit) {
        Note({absl::StrCat(field.name, " is above ", field.limit, ", the end of its array"),
              NV_ERR_INVALID_ARGUMENT});
      } else if (field.role == Role::kAddress && read && value != 0 && !field.by_rule) {
        Note({absl::StrCat(field.name, " is an address in the caller"), NV_ERR_NOT_SUPPORTED});
      }
      walk_.slots.push_back(slot);
    }
  }

  // Of the parameters of a class or control. Where the table does not know, the caller's word
  // holds.
  uint64_t SizeOfParams(bool null, const Layout*& layout) {
    const Call* const selected = walk_.selected;
    if (selected == nullptr) return walk_.size;
    // The driver takes the size of a class's parameters from the class, whatever the caller says.
    layout = selected->params;
    const uint32_t size = selected->flat ? walk_.size : layout == nullptr ? 0 : layout->size;
    if (walk_.kind != CallKind::kControl || size == 0 || (!null && size == walk_.size)) return size;
    const bool stale = !null && walk_.size != 0 && walk_.size == selected->stale_size;
    Note({.why = absl::StrCat("its parameters have ", size, " bytes in this driver"),
          .status = null || stale ? NV_ERR_INVALID_ARGUMENT : NV_ERR_INVALID_PARAM_STRUCT,
          .as_driver = stale});
    layout = nullptr;
    return walk_.size;
  }

  void Follow(Walk::Slot& pointer, uint32_t base, bool null) {
    const Field& field = *pointer.field;
    const Layout* layout = field.target;
    uint64_t size = field.element_size;
    if (field.element_size == 0) {
      if (pointer.buffer != 0 || walk_.call->selector_offset == kNoOffset) return Note(Malformed());
      size = SizeOfParams(null, layout);
    } else if (field.length_offset != kNoOffset) {
      const uint64_t length = WordAt(pointer.buffer, base + field.length_offset);
      size *= field.squared ? length * std::min<uint64_t>(length, kMostCallBytes >> 9) : length;
    }
    if (null || size == 0) return;
    if (size > kMostCallBytes) {
      return Note({absl::StrCat(field.name, " leads to more than 1 MiB"), NV_ERR_INVALID_ARGUMENT});
    }
    for (uint32_t i = pointer.buffer + 1; i < walk_.buffers.size(); ++i) {
      Walk::Buffer& child = walk_.buffers[i];
      if (child.parent != pointer.buffer || child.pointer_offset != pointer.offset) continue;
      if (child.bytes.size() != size) break;
      child.explained = true;
      child.layout = layout;
      pointer.child = i;
      if (field.element_size == 0) walk_.params = i;
      return;
    }
    walk_.gaps.push_back({&field, pointer.buffer, pointer.offset, size});
  }

  const Abi& abi_;
  Walk& walk_;
};

Params ParamsOf(const Walk::Buffer& buffer) {
  return {buffer.layout, const_cast<uint8_t*>(buffer.bytes.data())};
}

}  // namespace

void Walk::Run(const Abi& abi, bool uvm, uint32_t request) {
  for (Buffer& buffer : buffers) buffer = {buffer.parent, buffer.pointer_offset, buffer.bytes};
  call = selected = nullptr;
  status = nullptr;
  params = 0;
  slots.clear();
  gaps.clear();
  flaw.reset();
  Walker(abi, *this).Run(uvm, request);
}

Verdict Walk::Check() const {
  if (flaw || gaps.empty()) return flaw;
  const Gap& gap = gaps.front();
  if (gap.field == nullptr) return Denial{"it has no argument", 0, EFAULT};
  return Denial{absl::StrCat(gap.field->name, " does not come with its ", gap.size, " bytes"),
                NV_ERR_INVALID_ARGUMENT};
}

bool Walk::MakesClient() const {
  return kind == CallKind::kClass &&
         (number == NV01_ROOT || number == NV01_ROOT_NON_PRIV || number == NV01_ROOT_CLIENT);
}

Params Walk::Argument() const { return ParamsOf(buffers.empty() ? Buffer() : buffers[0]); }
Params Walk::Parameters() const { return ParamsOf(params == 0 ? Buffer() : buffers[params]); }

}  // namespace gpukit::rm
