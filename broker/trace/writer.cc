#include "broker/trace/writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::trace {
namespace {

std::string Hex(const Bytes& bytes) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::string FormatIoctl(const Event& event) {
  const bool uvm = event.node.kind == rm::Node::Kind::kUvm;
  const Buffer none;
  const Buffer& argument = event.buffers.empty() ? none : event.buffers[0];
  std::string line = absl::StrCat(R"({"op":"ioctl","fd":)", event.fd, R"(,"cmd":)",
                                  uvm ? event.request : rm::EscapeNumber(event.request),
                                  R"(,"arg_hex":")", Hex(argument.before), R"(","result":)",
                                  event.result, R"(,"request":)", event.request);
  if (event.has_reply) absl::StrAppend(&line, R"(,"arg_after_hex":")", Hex(argument.after), "\"");
  std::string nested;
  for (size_t i = 1; i < event.buffers.size(); ++i) {
    const Buffer& buffer = event.buffers[i];
    absl::StrAppend(&nested, i == 1 ? R"(,"buffers":[)" : ",", R"({"parent":)", buffer.parent,
                    R"(,"offset":)", buffer.offset, R"(,"before_hex":")", Hex(buffer.before),
                    R"(","after_hex":")", Hex(buffer.after), "\"}");
  }
  if (!nested.empty() && line.size() + nested.size() + 3 <= kMaxLineBytes) line += nested + "]";
  return line + "}\n";
}

}  // namespace

// Every string is hexadecimal, a device's path or a driver's version: none needs escaping.
std::string FormatLine(const Event& event) {
  switch (event.op) {
    case Event::Op::kHeader:
      return absl::StrCat(R"({"op":"trace","format":)", kFormat, R"(,"driver":")",
                          event.driver_version, "\"}\n");
    case Event::Op::kOpen:
      return absl::StrCat(R"({"op":"open","fd":)", event.fd, R"(,"path":")", PathOf(event.node),
                          R"(","result":)", event.result, "}\n");
    case Event::Op::kClose:
      return absl::StrCat(R"({"op":"close","fd":)", event.fd, R"(,"result":)", event.result, "}\n");
    case Event::Op::kIoctl:
      break;
  }
  return FormatIoctl(event);
}

absl::StatusOr<std::shared_ptr<Writer>> Writer::Create(const std::string& path, bool replace) {
  struct stat existing = {};
  const bool stream = stat(path.c_str(), &existing) == 0 && !S_ISREG(existing.st_mode);
  int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY;
  if (!stream) flags |= O_CREAT | (replace ? O_TRUNC : O_EXCL);
  Descriptor file(open(path.c_str(), flags, 0600));
  if (file.get() >= 0) return std::make_shared<Writer>(std::move(file), path);
  if (file.error() == EEXIST)
    return absl::AlreadyExistsError(path + " exists; --force replaces it");
  return absl::UnknownError(absl::StrCat("cannot write ", path, ": ", ErrorText(file.error())));
}

void Writer::Write(const Event& event) {
  const std::string line = FormatLine(event);
  const MutexLock lock(mutex_);
  for (std::string_view rest = line; !rest.empty() && error_ == 0;) {
    const ssize_t written = write(file_.get(), rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(static_cast<size_t>(written));
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
}

absl::Status Writer::status() const {
  const MutexLock lock(mutex_);
  if (error_ == 0) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("cannot write ", name_, ": ", ErrorText(error_)));
}

}  // namespace gpukit::trace
