#include "guest/vmm/firecracker_config.h"

#include "absl/strings/str_cat.h"
#include "platform/json/document.h"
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
  const absl::StatusOr<JsonDocument> document = JsonDocument::ParseObject(config);
  if (!document.ok()) return document.status();
  yyjson_mut_val* const root = document->root();
  if (!Has(root, "vsock")) {
    return absl::InvalidArgumentError(
        absl::StrCat(kNoVsock, R"(; add "vsock": {"guest_cid": 3, "uds_path": "v.sock"})"));
  }
  if (Has(root, "memory-hotplug")) return absl::InvalidArgumentError(kNoHotplug);

  yyjson_mut_val* devices = yyjson_mut_obj_get(root, "pmem");
  if (devices == nullptr) devices = yyjson_mut_obj_add_arr(document->get(), root, "pmem");
  if (!yyjson_mut_is_arr(devices)) return absl::InvalidArgumentError("\"pmem\" is not a list");
  // Firecracker keeps the last device of an id, so a file saved from GET /vm/config has it once.
  yyjson_mut_val* const window = yyjson_mut_arr_add_obj(document->get(), devices);
  yyjson_mut_obj_add_str(document->get(), window, "id", kDeviceId);
  yyjson_mut_obj_add_strn(document->get(), window, "path_on_host", kWindowPath.data(),
                          kWindowPath.size());
  return document->Write();
}

std::string WindowRequest() {
  const std::string body =
      absl::StrCat(R"({"id":")", kDeviceId, R"(","path_on_host":")", kWindowPath, R"("})");
  return absl::StrCat("PUT /pmem/", kDeviceId,
                      " HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: ",
                      body.size(), "\r\n\r\n", body);
}

}  // namespace gpukit::vmm
