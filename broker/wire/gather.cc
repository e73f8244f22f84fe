#include "broker/wire/gather.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "broker/wire/frame.h"

namespace gpukit::broker {
namespace {

// A buffer of `size` bytes: structs of `struct_size` that have `fields`. Empty if it is unknown.
struct Shape {
  uint64_t size = 0;
  uint32_t struct_size = 0;
  std::span<const gpukit_field> fields;
};

uint64_t Load(const uint8_t* at, size_t size) {
  uint64_t value = 0;
  std::memcpy(&value, at, size);
  return value;
}

uint32_t Word(const uint8_t* at) { return static_cast<uint32_t>(Load(at, 4)); }

Shape ArgumentShape(const Rules& rules, rm::Node::Kind node, uint32_t request) {
  if (node == rm::Node::Kind::kUvm) {
    const auto found = rules.Find(GPUKIT_CALL_UVM, request);
    return found.empty() ? Shape{} : Shape{found[0].size, found[0].size, rules.FieldsOf(found[0])};
  }
  // _IOC_NR and _IOC_SIZE. The driver ignores the other bits.
  const uint32_t size = (request >> 16) & 0x3fff;
  for (const gpukit_call& call : rules.Find(GPUKIT_CALL_ESCAPE, request & 0xff)) {
    const bool repeats = (call.flags & GPUKIT_CALL_REPEATS) != 0 && call.size != 0;
    if (repeats ? size % call.size == 0 : size == call.size) {
      return {size, call.size, rules.FieldsOf(call)};
    }
  }
  return {};
}

Shape TargetShape(const Rules& rules, const gpukit_field& field, const uint8_t* holder) {
  const bool has_length = field.length_offset != GPUKIT_NO_OFFSET;
  const uint64_t length = has_length ? Word(holder + field.length_offset) : 1;
  if (field.kind == GPUKIT_FIELD_POINTER) {
    // A length whose square no frame holds need not be exact.
    const bool squared = (field.flags & GPUKIT_FIELD_SQUARED) != 0;
    const uint64_t count = squared ? std::min<uint64_t>(length * length, UINT32_MAX) : length;
    return {count * field.element_size, field.element_size, rules.FieldsOf(field)};
  }
  const bool is_class = field.kind == GPUKIT_FIELD_CLASS_PARAMS;
  const auto found = rules.Find(is_class ? GPUKIT_CALL_CLASS : GPUKIT_CALL_CONTROL,
                                Word(holder + field.selector_offset));
  if (found.empty()) return {};
  const gpukit_call& call = found[0];
  if ((call.flags & GPUKIT_CALL_SIZED) != 0) return {has_length ? length : 0};
  // Callers of RM_ALLOC leave the length at 0. Of a control, the driver reads no more than it says.
  if (!is_class && has_length && length != call.size) return {};
  return {call.size, call.size, rules.FieldsOf(call)};
}

class Gatherer {
 public:
  Gatherer(const Rules& rules, Caller& caller, std::vector<Copy>& copies)
      : rules_(rules), caller_(caller), copies_(copies) {}

  bool Run(uint64_t argument, const Shape& shape) {
    if (!Add({.address = argument, .writable = true}, shape)) return false;
    for (uint32_t index = 0; index < copies_.size(); ++index) {
      const Shape own = shapes_[index];
      for (const gpukit_field& field : own.fields) {
        for (uint32_t base = 0; base < own.size; base += own.struct_size) {
          if (!Follow(index, base, field)) return false;
        }
      }
    }
    return true;
  }

 private:
  bool Add(Copy copy, const Shape& shape) {
    if (shape.size == 0 || shape.size > room_ || copies_.size() == GPUKIT_MAX_BUFFERS) return true;
    const size_t cost = sizeof(gpukit_buffer) + PaddedSize(shape.size);
    if (cost > room_) return true;
    room_ -= cost;
    copy.bytes.resize(shape.size);
    if (!caller_.Read(copy.address, copy.bytes)) return false;
    copies_.push_back(std::move(copy));
    shapes_.push_back(shape);
    return true;
  }

  // One field of the struct at `base` in copy `index`.
  bool Follow(uint32_t index, uint32_t base, const gpukit_field& field) {
    // Adding a copy moves the vectors, and not their bytes.
    uint8_t* const holder = copies_[index].bytes.data() + base;
    if (field.when_offset != GPUKIT_NO_OFFSET &&
        Word(holder + field.when_offset) != field.when_value) {
      return true;
    }
    for (uint32_t i = 0; i < field.count; ++i) {
      const uint32_t offset = field.offset + i * field.stride;
      const uint64_t value = Load(holder + offset, field.size);
      if (field.kind == GPUKIT_FIELD_DESCRIPTOR) {
        const auto fd = static_cast<int32_t>(value);
        const int64_t file = fd < 0 ? -1 : caller_.FileOf(fd).value_or(-1);
        std::memcpy(holder + offset, &file, field.size);
        copies_[index].descriptors.push_back({base + offset, field.size, value});
      } else if (value != 0 && !Add({.parent = index,
                                     .pointer_offset = base + offset,
                                     .address = value,
                                     .writable = (field.flags & GPUKIT_FIELD_WRITABLE) != 0},
                                    TargetShape(rules_, field, holder))) {
        return false;
      }
    }
    return true;
  }

  const Rules& rules_;
  Caller& caller_;
  std::vector<Copy>& copies_;
  std::vector<Shape> shapes_;  // Of each copy.
  size_t room_ = GPUKIT_MAX_FRAME - sizeof(gpukit_header) - sizeof(gpukit_ioctl);
};

}  // namespace

int Gather(const Rules& rules, rm::Node::Kind node, uint32_t request, uint64_t argument,
           Caller& caller, std::vector<Copy>& copies) {
  copies.clear();
  const Shape shape = ArgumentShape(rules, node, request);
  return Gatherer(rules, caller, copies).Run(argument, shape) ? 0 : -EFAULT;
}

bool Scatter(const Copy& copy, std::span<uint8_t> after, Caller& caller) {
  if (!copy.writable || std::memcmp(after.data(), copy.bytes.data(), after.size()) == 0)
    return true;
  for (const Copy::DescriptorField& field : copy.descriptors) {
    std::memcpy(after.data() + field.offset, &field.value, field.size);
  }
  return caller.Write(copy.address, after);
}

}  // namespace gpukit::broker
