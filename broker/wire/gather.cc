#include "broker/wire/gather.h"

#include <cerrno>
#include <cstring>
#include <utility>

#include "broker/wire/frame.h"

namespace gpukit::broker {
namespace {

class Copies {
 public:
  Copies(Caller& caller, std::vector<Copy>& copies) : caller_(caller), copies_(copies) {}

  size_t count() const { return copies_.size(); }
  Shape shape(uint32_t index) const { return shapes_[index]; }
  uint8_t* bytes(uint32_t index) const { return copies_[index].bytes.data(); }

  bool Add(const Place& place, const Shape& shape) {
    if (shape.size > room_ || copies_.size() == GPUKIT_MAX_BUFFERS) return true;
    const size_t cost = sizeof(gpukit_buffer) + PaddedSize(shape.size);
    if (cost > room_) return true;
    room_ -= cost;
    Copy copy = {place, std::vector<uint8_t>(shape.size)};
    if (!caller_.Read(copy.address, copy.bytes)) return false;
    copies_.push_back(std::move(copy));
    shapes_.push_back(shape);
    return true;
  }

  bool Translate(uint32_t index, uint32_t offset, uint32_t size) {
    const uint64_t value = LoadField(bytes(index) + offset, size);
    const auto fd = static_cast<int32_t>(value);
    const int64_t file = fd < 0 ? -1 : caller_.FileOf(fd).value_or(-1);
    StoreField(bytes(index) + offset, size, file);
    copies_[index].descriptors.push_back({offset, size, value});
    return true;
  }

 private:
  Caller& caller_;
  std::vector<Copy>& copies_;
  std::vector<Shape> shapes_;  // Of each copy.
  size_t room_ = GPUKIT_MAX_FRAME - sizeof(gpukit_header) - sizeof(gpukit_ioctl);
};

}  // namespace

int Gather(const Rules& rules, rm::Node::Kind node, uint32_t request, uint64_t argument,
           Caller& caller, std::vector<Copy>& copies) {
  copies.clear();
  Copies reader(caller, copies);
  return Follow(rules.view(), node == rm::Node::Kind::kUvm, request, argument, reader) ? 0
                                                                                       : -EFAULT;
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
