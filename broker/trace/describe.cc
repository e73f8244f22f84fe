#include "broker/trace/describe.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"
#include "platform/file.h"

namespace gpukit::trace {
namespace {

using rm::CallKind;

constexpr size_t kMaxDifferences = 8;

#define GPUKIT_NAMED(status) {rm::status, #status}
constexpr std::pair<uint32_t, std::string_view> kStatuses[] = {
    GPUKIT_NAMED(NV_ERR_BUFFER_TOO_SMALL),
    GPUKIT_NAMED(NV_ERR_GPU_IS_LOST),
    GPUKIT_NAMED(NV_ERR_GPU_UUID_NOT_FOUND),
    GPUKIT_NAMED(NV_ERR_IN_USE),
    GPUKIT_NAMED(NV_ERR_INSERT_DUPLICATE_NAME),
    GPUKIT_NAMED(NV_ERR_INSUFFICIENT_RESOURCES),
    GPUKIT_NAMED(NV_ERR_INSUFFICIENT_PERMISSIONS),
    GPUKIT_NAMED(NV_ERR_INVALID_ADDRESS),
    GPUKIT_NAMED(NV_ERR_INVALID_ARGUMENT),
    GPUKIT_NAMED(NV_ERR_INVALID_CLASS),
    GPUKIT_NAMED(NV_ERR_INVALID_CLIENT),
    GPUKIT_NAMED(NV_ERR_INVALID_COMMAND),
    GPUKIT_NAMED(NV_ERR_INVALID_DEVICE),
    GPUKIT_NAMED(NV_ERR_INVALID_FLAGS),
    GPUKIT_NAMED(NV_ERR_INVALID_FUNCTION),
    GPUKIT_NAMED(NV_ERR_INVALID_INDEX),
    GPUKIT_NAMED(NV_ERR_INVALID_LIMIT),
    GPUKIT_NAMED(NV_ERR_INVALID_OBJECT),
    GPUKIT_NAMED(NV_ERR_INVALID_OBJECT_HANDLE),
    GPUKIT_NAMED(NV_ERR_INVALID_OBJECT_PARENT),
    GPUKIT_NAMED(NV_ERR_INVALID_OWNER),
    GPUKIT_NAMED(NV_ERR_INVALID_PARAM_STRUCT),
    GPUKIT_NAMED(NV_ERR_INVALID_PARAMETER),
    GPUKIT_NAMED(NV_ERR_INVALID_POINTER),
    GPUKIT_NAMED(NV_ERR_INVALID_STATE),
    GPUKIT_NAMED(NV_ERR_NO_MEMORY),
    GPUKIT_NAMED(NV_ERR_NOT_SUPPORTED),
    GPUKIT_NAMED(NV_ERR_OBJECT_NOT_FOUND),
    GPUKIT_NAMED(NV_ERR_OPERATING_SYSTEM),
    GPUKIT_NAMED(NV_ERR_OUT_OF_RANGE),
    GPUKIT_NAMED(NV_ERR_STATE_IN_USE),
    GPUKIT_NAMED(NV_ERR_TIMEOUT),
    GPUKIT_NAMED(NV_ERR_GENERIC),
    GPUKIT_NAMED(NV_WARN_NOTHING_TO_DO),
};
#undef GPUKIT_NAMED

std::string Hex(uint64_t value) { return absl::StrCat("0x", absl::Hex(value)); }

std::string Named(CallKind kind, std::string_view noun, uint32_t number) {
  const std::string_view name = rm::CallName(kind, number);
  return name.empty() ? absl::StrCat(noun, " ", Hex(number)) : std::string(name);
}

// A scalar, or a whole array of bytes.
struct Value {
  std::string name;
  size_t offset = 0;
  size_t size = 0;
  bool is_bytes = false;

  std::span<const uint8_t> In(const Bytes& bytes) const { return {bytes.data() + offset, size}; }

  std::string Text(const Bytes& bytes) const {
    if (!is_bytes) return Hex(Load(bytes, offset, size));
    std::string_view text(reinterpret_cast<const char*>(bytes.data()) + offset, size);
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    if (std::ranges::all_of(text, absl::ascii_isprint)) return absl::StrCat("\"", text, "\"");
    return "hex " + absl::BytesToHexString(text);
  }
};

void AddValues(const rm::Field& field, std::string_view prefix, size_t base,
               std::vector<Value>& values) {
  const std::string name = absl::StrCat(prefix, field.name);
  if (field.size == 1 && field.stride == 1 && field.count > 1) {
    values.push_back({name, base + field.offset, field.count, true});
    return;
  }
  const size_t brackets = name.find("[]");
  for (uint32_t i = 0; i < field.count; ++i) {
    Value value = {name, base + field.offset + size_t{i} * field.stride, field.size,
                   field.size > 8};
    if (brackets != std::string::npos) {
      value.name.insert(brackets + 1, std::to_string(i));
    } else if (field.count > 1) {
      absl::StrAppend(&value.name, "[", i, "]");
    }
    values.push_back(std::move(value));
  }
}

// The pointers that lead to a buffer: "params.fbInfoList".
std::string PathTo(const Decoded& decoded, const Event& event, size_t index) {
  if (index == 0) return "";
  const Buffer& buffer = event.buffers[index];
  const auto pointer = std::ranges::find_if(decoded.slots, [&](const Slot& slot) {
    return slot.buffer == buffer.parent && slot.offset == buffer.offset;
  });
  if (pointer == decoded.slots.end()) return absl::StrCat("buffer", index);
  const std::string above = PathTo(decoded, event, buffer.parent);
  return absl::StrCat(above, above.empty() ? "" : ".", pointer->field->name);
}

// They cover the buffer: what no field explains is named by its offset, 4 bytes at a time. Where
// the members of a union overlap, the first stands for the rest.
std::vector<Value> ValuesOf(const Decoded& decoded, const Event& event, size_t index) {
  const Bytes& bytes = event.buffers[index].before;
  const rm::Layout* layout = decoded.layouts[index];
  const std::string path = PathTo(decoded, event, index);
  std::vector<Value> named;
  for (size_t base = 0; layout != nullptr && layout->size != 0 && base < bytes.size();
       base += layout->size) {
    std::string prefix = path;
    if (bytes.size() != layout->size) absl::StrAppend(&prefix, "[", base / layout->size, "]");
    if (!prefix.empty()) prefix += '.';
    for (const auto& fields : {layout->special, layout->data}) {
      for (const rm::Field& field : fields) {
        if (rm::IsPresent(field, &bytes[base])) AddValues(field, prefix, base, named);
      }
    }
  }
  std::ranges::stable_sort(named, {}, &Value::offset);

  std::vector<Value> values;
  size_t end = 0;
  const auto fill_to = [&](size_t offset) {
    for (; end < offset; end += values.back().size) {
      values.push_back({absl::StrCat(path, "@", end), end, std::min<size_t>(4, offset - end)});
    }
  };
  for (Value& value : named) {
    if (value.offset < end) continue;
    fill_to(value.offset);
    end += value.size;
    values.push_back(std::move(value));
  }
  fill_to(bytes.size());
  return values;
}

bool IsZero(std::span<const uint8_t> bytes) {
  return std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; });
}

std::string Fields(const Decoded& decoded, const Event& event) {
  std::string text;
  for (size_t index = 0; index < event.buffers.size(); ++index) {
    const Buffer& buffer = event.buffers[index];
    for (const Value& value : ValuesOf(decoded, event, index)) {
      const bool same = std::ranges::equal(value.In(buffer.before), value.In(buffer.after));
      if (same && IsZero(value.In(buffer.before))) continue;
      absl::StrAppend(&text, "    ", value.name, " = ", value.Text(buffer.before),
                      same ? "" : " -> " + value.Text(buffer.after), "\n");
    }
  }
  return text;
}

}  // namespace

std::string NameOf(const Decoded& decoded, const Event& event) {
  if (event.op == Event::Op::kOpen) return "open " + PathOf(event.node);
  if (event.op == Event::Op::kClose) return "close";
  if (event.node.kind == rm::Node::Kind::kUvm) {
    return Named(CallKind::kUvm, "UVM call", decoded.number);
  }
  std::string name = Named(CallKind::kEscape, "escape", decoded.number);
  if (!decoded.selected) return name;
  const CallKind kind = decoded.call->selector;
  return absl::StrCat(
      name, " ", Named(kind, kind == CallKind::kClass ? "class" : "control", *decoded.selected));
}

std::string OutcomeOf(const Decoded& decoded, const Event& event) {
  if (event.result < 0) {
    if (!event.has_reply && event.result == -1) return "error";  // What ioctl itself returns.
    return absl::StrCat("error ", -event.result, " (", ErrorText(-event.result), ")");
  }
  if (event.op == Event::Op::kIoctl && (event.result > 0 || !event.has_reply)) {
    return absl::StrCat("result ", event.result);
  }
  const uint32_t status = StatusOf(decoded, event).value_or(rm::NV_OK);
  if (status == rm::NV_OK) return "ok";
  for (const auto& [number, name] : kStatuses) {
    if (number == status) return std::string(name);
  }
  return "status " + Hex(status);
}

std::string Show(const rm::Abi& abi, const Event& event, bool fields) {
  if (event.op == Event::Op::kHeader) {
    return absl::StrCat(event.line, ": driver ", absl::CHexEscape(event.driver_version), "\n");
  }
  const Decoded decoded = event.op == Event::Op::kIoctl ? Decode(abi, event) : Decoded{};
  return absl::StrCat(event.line, ": fd ", event.fd, " ", NameOf(decoded, event), ": ",
                      OutcomeOf(decoded, event), "\n", fields ? Fields(decoded, event) : "");
}

std::vector<FieldDifference> CompareReplies(const Decoded& decoded, const Event& one,
                                            const Event& other) {
  std::vector<FieldDifference> differences;
  for (size_t index = 0; index < one.buffers.size(); ++index) {
    const Bytes& left = one.buffers[index].after;
    const Bytes& right = other.buffers[index].after;
    if (left == right) continue;
    for (const Value& value : ValuesOf(decoded, one, index)) {
      if (std::ranges::equal(value.In(left), value.In(right))) continue;
      differences.push_back({value.name, value.Text(left), value.Text(right)});
      if (differences.size() == kMaxDifferences) return differences;
    }
  }
  return differences;
}

}  // namespace gpukit::trace
