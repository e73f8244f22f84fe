#include <windows.h>
// The rest need windows.h first.
#include <wbemcli.h>
#include <wrl/client.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "hal/windows/native/calls.h"
#include "hal/windows/native/wide.h"

namespace gpukit::windows::native {
namespace {

using Microsoft::WRL::ComPtr;

auto Bstr(std::string_view text) {
  return std::unique_ptr<OLECHAR, decltype(&SysFreeString)>(SysAllocString(Widen(text).c_str()),
                                                            SysFreeString);
}

// WMI's providers act as the caller. This is set on each proxy, since CoInitializeSecurity would
// decide for the whole process, vendors' libraries included. An object that is no proxy refuses it
// and does not need it.
void AllowImpersonation(IUnknown* proxy) {
  CoSetProxyBlanket(proxy, RPC_C_AUTHN_WINNT, RPC_C_AUTHZ_NONE, nullptr, RPC_C_AUTHN_LEVEL_CALL,
                    RPC_C_IMP_LEVEL_IMPERSONATE, nullptr, EOAC_NONE);
}

WmiRow ReadRow(IWbemClassObject& object, std::span<const char* const> properties) {
  WmiRow row;
  for (const char* property : properties) {
    VARIANT value;
    VariantInit(&value);
    if (FAILED(object.Get(Widen(property).c_str(), 0, &value, nullptr, nullptr))) continue;
    if (V_VT(&value) == VT_BSTR && V_BSTR(&value) != nullptr) {
      row[property] = Narrow(V_BSTR(&value));
    } else if (V_VT(&value) == VT_I4 || V_VT(&value) == VT_UI4) {
      row[property] = static_cast<int32_t>(V_I4(&value));
    }
    VariantClear(&value);
  }
  return row;
}

}  // namespace

absl::StatusOr<std::vector<WmiRow>> QueryWmi(const std::string& class_name,
                                             std::span<const char* const> properties) {
  // The calling thread differs from call to call, so COM is set up for just this one.
  const HRESULT initialized = CoInitializeEx(nullptr, COINIT_MULTITHREADED);
  if (FAILED(initialized) && initialized != RPC_E_CHANGED_MODE) {
    return Failure("starting COM", initialized);
  }
  const absl::Cleanup uninitialize = [initialized] {
    if (SUCCEEDED(initialized)) CoUninitialize();
  };

  ComPtr<IWbemLocator> locator;
  HRESULT result = CoCreateInstance(__uuidof(WbemLocator), nullptr, CLSCTX_INPROC_SERVER,
                                    IID_PPV_ARGS(locator.GetAddressOf()));
  if (FAILED(result)) return Failure("loading WMI", result);
  ComPtr<IWbemServices> services;
  result = locator->ConnectServer(Bstr("ROOT\\CIMV2").get(), nullptr, nullptr, nullptr,
                                  WBEM_FLAG_CONNECT_USE_MAX_WAIT, nullptr, nullptr,
                                  services.GetAddressOf());
  if (FAILED(result)) return Failure("connecting to WMI", result);
  AllowImpersonation(services.Get());

  const std::string query =
      absl::StrCat("SELECT ", absl::StrJoin(properties, ","), " FROM ", class_name);
  ComPtr<IEnumWbemClassObject> objects;
  result = services->ExecQuery(Bstr("WQL").get(), Bstr(query).get(),
                               WBEM_FLAG_FORWARD_ONLY | WBEM_FLAG_RETURN_IMMEDIATELY, nullptr,
                               objects.GetAddressOf());
  if (FAILED(result)) return Failure("querying " + class_name, result);
  AllowImpersonation(objects.Get());

  constexpr LONG kPatienceMs = 60'000;
  std::vector<WmiRow> rows;
  for (;;) {
    ComPtr<IWbemClassObject> object;
    ULONG count = 0;
    result = objects->Next(kPatienceMs, 1, object.GetAddressOf(), &count);
    if (FAILED(result) || result == WBEM_S_TIMEDOUT)
      return Failure("querying " + class_name, result);
    if (count == 0) return rows;
    rows.push_back(ReadRow(*object.Get(), properties));
  }
}

}  // namespace gpukit::windows::native
