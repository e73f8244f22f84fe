#include "broker/trace/reader.h"

#include <yyjson.h>

#include <algorithm>
#include <cstddef>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hal/rm/constants/constants.h"
#include "platform/log_file/log_file.h"

namespace gpukit::trace {
namespace {

using Kind = rm::Node::Kind;

constexpr size_t kMaxLoadedBytes = size_t{1} << 30;

// The keys of one JSON object. The first thing that is wrong with one is kept in `error`.
class Keys {
 public:
  Keys(yyjson_val* object, std::string& error) : object_(object), error_(error) {}

  void Fail(std::string_view key, std::string_view what) {
    if (error_.empty()) error_ = absl::StrCat("\"", key, "\" ", what);
  }

  yyjson_val* Find(const char* key) const { return yyjson_obj_get(object_, key); }
  Keys Within(yyjson_val* object) const { return {object, error_}; }

  int64_t Integer(const char* key, int64_t min, int64_t max) {
    yyjson_val* value = Require(key);
    const int64_t number = yyjson_get_sint(value);
    const bool whole = yyjson_is_sint(value) || (yyjson_is_uint(value) && number >= 0);
    if (whole && number >= min && number <= max) return number;
    Fail(key, absl::StrCat("must be a whole number from ", min, " to ", max));
    return min;
  }

  uint32_t Word(const char* key) { return static_cast<uint32_t>(Integer(key, 0, UINT32_MAX)); }
  int Int(const char* key, int min) { return static_cast<int>(Integer(key, min, INT32_MAX)); }

  std::string_view Text(const char* key) {
    yyjson_val* value = Require(key);
    if (yyjson_is_str(value)) return {yyjson_get_str(value), yyjson_get_len(value)};
    Fail(key, "must be a string");
    return {};
  }

  Bytes Hex(const char* key) {
    std::string bytes;
    const std::string_view digits = Text(key);
    // Abseil reads out of bounds for a byte above 127.
    if (!std::ranges::all_of(digits, absl::ascii_isxdigit) ||
        !absl::HexStringToBytes(digits, &bytes)) {
      Fail(key, "must be pairs of hexadecimal digits");
      return {};
    }
    return {bytes.begin(), bytes.end()};
  }

  Buffer Contents(const char* before_key, const char* after_key) {
    Buffer buffer = {.before = Hex(before_key)};
    buffer.after = Find(after_key) == nullptr ? buffer.before : Hex(after_key);
    if (buffer.after.size() != buffer.before.size()) {
      Fail(after_key, absl::StrCat("must be as long as \"", before_key, "\""));
    }
    return buffer;
  }

 private:
  yyjson_val* Require(const char* key) {
    yyjson_val* value = Find(key);
    if (value == nullptr) Fail(key, "is missing");
    return value;
  }

  yyjson_val* object_;
  std::string& error_;
};

rm::Node ReadNode(Keys& keys) {
  const std::optional<rm::Node> node = NodeAt(keys.Text("path"));
  if (!node) keys.Fail("path", "must be /dev/nvidiactl, /dev/nvidia-uvm or /dev/nvidiaN");
  return node.value_or(rm::Node());
}

// What programs first ask of each kind of file.
rm::Node GuessNode(uint32_t cmd) {
  if (cmd == rm::UVM_INITIALIZE || cmd == rm::UVM_DEINITIALIZE || cmd == rm::UVM_MM_INITIALIZE) {
    return {Kind::kUvm};
  }
  const uint32_t number = rm::EscapeNumber(cmd);
  const bool gpu = number == rm::NV_ESC_REGISTER_FD || number == rm::NV_ESC_NUMA_INFO ||
                   number == rm::NV_ESC_WAIT_OPEN_COMPLETE;
  return {gpu ? Kind::kGpu : Kind::kControl};
}

void ReadNested(Keys& keys, std::vector<Buffer>& buffers) {
  yyjson_val* list = keys.Find("buffers");
  if (list == nullptr) return;
  if (!yyjson_is_arr(list) || yyjson_arr_size(list) >= kMaxBuffers) {
    keys.Fail("buffers", absl::StrCat("must be a list of fewer than ", kMaxBuffers, " objects"));
    return;
  }
  yyjson_arr_iter items = yyjson_arr_iter_with(list);
  while (yyjson_val* item = yyjson_arr_iter_next(&items)) {
    Keys own = keys.Within(item);
    Buffer buffer = own.Contents("before_hex", "after_hex");
    buffer.parent = own.Word("parent");
    buffer.offset = own.Word("offset");
    if (buffer.parent >= buffers.size()) {
      own.Fail("parent", "must be an earlier buffer");
    } else if (size_t{buffer.offset} + 8 > buffers[buffer.parent].before.size()) {
      own.Fail("offset", "must be that of a pointer within the parent");
    }
    buffers.push_back(std::move(buffer));
  }
}

void ReadIoctl(Keys& keys, Event& event) {
  const uint32_t cmd = keys.Word("cmd");
  Buffer argument = keys.Contents("arg_hex", "arg_after_hex");
  const size_t size = argument.before.size();
  if (size != 0) event.buffers.push_back(std::move(argument));
  event.has_reply = keys.Find("arg_after_hex") != nullptr;
  ReadNested(keys, event.buffers);

  const bool uvm = event.node.kind == Kind::kUvm;
  if (keys.Find("request") != nullptr) {
    event.request = keys.Word("request");
    if (cmd != event.request && (uvm || cmd != rm::EscapeNumber(event.request))) {
      keys.Fail("cmd", "must be the number within \"request\"");
    }
  } else if (uvm || cmd > 0xff) {
    event.request = cmd;
  } else if (size > rm::EscapeSize(UINT32_MAX)) {
    keys.Fail("arg_hex", "is longer than an ioctl's argument can be");
  } else {
    event.request = rm::EscapeRequest(cmd, static_cast<uint32_t>(size));
  }
}

void ReadHeader(Keys& keys, Event& event) {
  if (const int format = keys.Int("format", 1); format > kFormat) {
    keys.Fail("format", absl::StrCat("is ", format, ", which takes a later gpukit"));
  }
  event.driver_version = keys.Text("driver");
}

}  // namespace

absl::Status Parser::Feed(std::string_view text) {
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find('\n'));
    if (pending_.size() + piece.size() > kMaxLineBytes) {
      return Broken(absl::StrCat("the line is longer than ", kMaxLineBytes >> 20, " MiB"));
    }
    pending_ += piece;
    if (piece.size() == text.size()) break;
    text.remove_prefix(piece.size() + 1);
    if (absl::Status status = EndLine(); !status.ok()) return status;
    pending_.clear();
    ++line_;
  }
  return absl::OkStatus();
}

absl::Status Parser::Finish() {
  if (absl::Status status = EndLine(); !status.ok() || started_) return status;
  return absl::DataLossError(name_ + ": the trace is empty");
}

absl::Status Parser::Broken(std::string_view why) const {
  return absl::DataLossError(absl::StrCat(name_, ":", line_, ": ", why));
}

absl::Status Parser::EndLine() {
  const std::string_view text =
      absl::StripAsciiWhitespace(absl::StripPrefix(pending_, "\xef\xbb\xbf"));
  if (text.empty()) return absl::OkStatus();
  yyjson_read_err problem = {};
  // Without YYJSON_READ_INSITU, it does not write to the text.
  const std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> document(
      yyjson_read_opts(const_cast<char*>(text.data()), text.size(), 0, nullptr, &problem),
      yyjson_doc_free);
  if (document == nullptr) {
    return Broken(text.substr(0, problem.pos).ends_with('\r')
                      ? "the line ends in CR alone; save the trace with LF or CRLF"
                      : absl::StrCat("the line is not a JSON object: ", problem.msg));
  }
  yyjson_val* root = yyjson_doc_get_root(document.get());
  if (!yyjson_is_obj(root)) return Broken("the line is not a JSON object");

  std::string error;
  Keys keys(root, error);
  Event event = {.line = line_};
  const std::string_view op = keys.Text("op");
  if (op == "trace") {
    event.op = Event::Op::kHeader;
    if (started_) return Broken("a header can only be the first line");
    ReadHeader(keys, event);
  } else if (op == "open") {
    event.op = Event::Op::kOpen;
    event.fd = keys.Int("fd", -1);
    event.node = ReadNode(keys);
    files_[event.fd] = {event.node, false};
  } else if (op == "close") {
    event.op = Event::Op::kClose;
    event.fd = keys.Int("fd", 0);
    files_.erase(event.fd);
  } else if (op == "ioctl") {
    event.fd = keys.Int("fd", 0);
    const auto& file =
        files_.try_emplace(event.fd, GuessNode(keys.Word("cmd")), true).first->second;
    event.node = file.first;
    event.node_is_guessed = file.second;
    ReadIoctl(keys, event);
  } else {
    keys.Fail("op", "must be trace, open, close or ioctl");
  }
  if (event.op != Event::Op::kHeader) event.result = keys.Int("result", INT32_MIN + 1);
  if (!error.empty()) return Broken(error);
  started_ = true;
  return visit_(std::move(event));
}

absl::Status ReadTrace(const std::string& path, const Visitor& visit) {
  const auto file = LogFile::OpenToRead(path);
  if (!file.ok()) return file.status();
  Parser parser(path, visit);
  for (uint64_t offset = 0;;) {
    const absl::StatusOr<std::string> piece = (*file)->Read(offset, size_t{64} << 10);
    if (!piece.ok()) return piece.status();
    if (piece->empty()) return parser.Finish();
    if (offset == 0 && (piece->starts_with("\xfd"
                                           "7zXZ") ||
                        piece->starts_with("\x1f\x8b"))) {
      return absl::DataLossError(path + " is compressed; unpack it first");
    }
    if (absl::Status status = parser.Feed(*piece); !status.ok()) return status;
    offset += piece->size();
  }
}

absl::StatusOr<Trace> LoadTrace(const std::string& path) {
  Trace trace;
  size_t held = 0;
  const absl::Status status = ReadTrace(path, [&](Event event) {
    held += sizeof(Event);
    for (const Buffer& buffer : event.buffers) held += sizeof(Buffer) + 2 * buffer.before.size();
    if (held > kMaxLoadedBytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat(path, ":", event.line, ": the trace holds more than 1 GiB"));
    }
    if (event.op == Event::Op::kHeader) {
      trace.driver_version = std::move(event.driver_version);
    } else {
      trace.events.push_back(std::move(event));
    }
    return absl::OkStatus();
  });
  if (!status.ok()) return status;
  return trace;
}

}  // namespace gpukit::trace
