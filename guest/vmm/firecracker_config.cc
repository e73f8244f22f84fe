#include "guest/vmm/firecracker_config.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "yyjson.h"

namespace gpukit::vmm {
namespace {

constexpr const char* kDeviceId = "gpukit";

bool Has(yyjson_mut_val* object, const char* key) {
  yyjson_mut_val* const value = yyjson_mut_obj_get(object, key);
  return value != nullptr && !yyjson_mut_is_null(value);
}

}  // namespace

absl::StatusOr<std::string> WithWindow(std::string_view config) {
  std::string text(absl::StripPrefix(config, "\xef\xbb\xbf"));
  yyjson_read_err error = {};
  const std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> read(
      yyjson_read_opts(text.data(), text.size(), YYJSON_READ_NUMBER_AS_RAW, nullptr, &error),
      yyjson_doc_free);
  if (read == nullptr) {
    const auto line = 1 + std::ranges::count(text.substr(0, error.pos), '\n');
    return absl::InvalidArgumentError(
        absl::StrCat("line ", line, " is not JSON in UTF-8: ", error.msg));
  }
  const std::unique_ptr<yyjson_mut_doc, void (*)(yyjson_mut_doc*)> document(
      yyjson_doc_mut_copy(read.get(), nullptr), yyjson_mut_doc_free);
  yyjson_mut_val* const root = yyjson_mut_doc_get_root(document.get());
  if (!yyjson_mut_is_obj(root)) return absl::InvalidArgumentError("it is not a JSON object");
  if (!Has(root, "vsock")) {
    return absl::InvalidArgumentError(
        absl::StrCat(kNoVsock, R"(; add "vsock": {"guest_cid": 3, "uds_path": "v.sock"})"));
  }
  if (Has(root, "memory-hotplug")) return absl::InvalidArgumentError(kNoHotplug);

  yyjson_mut_val* devices = yyjson_mut_obj_get(root, "pmem");
  if (devices == nullptr) devices = yyjson_mut_obj_add_arr(document.get(), root, "pmem");
  if (!yyjson_mut_is_arr(devices)) return absl::InvalidArgumentError("\"pmem\" is not a list");
  // Firecracker keeps the last device of an id, so a file saved from GET /vm/config has it once.
  yyjson_mut_val* const window = yyjson_mut_arr_add_obj(document.get(), devices);
  yyjson_mut_obj_add_str(document.get(), window, "id", kDeviceId);
  yyjson_mut_obj_add_strn(document.get(), window, "path_on_host", kWindowPath.data(),
                          kWindowPath.size());
  const std::unique_ptr<char, void (*)(void*)> written(yyjson_mut_write(document.get(), 0, nullptr),
                                                       std::free);
  if (written == nullptr) return absl::ResourceExhaustedError("there is no memory for it");
  return written.get();
}

std::string WindowRequest() {
  const std::string body =
      absl::StrCat(R"({"id":")", kDeviceId, R"(","path_on_host":")", kWindowPath, R"("})");
  return absl::StrCat("PUT /pmem/", kDeviceId,
                      " HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: ",
                      body.size(), "\r\n\r\n", body);
}

}  // namespace gpukit::vmm
