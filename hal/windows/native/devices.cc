// The device list, the registry and the graphics kernel.

#include <windows.h>
// The rest need windows.h first.
#include <cfgmgr32.h>
#include <setupapi.h>

#include <array>
#include <cstddef>

#include "absl/cleanup/cleanup.h"
#include "hal/windows/native/calls.h"
#include "hal/windows/native/wide.h"
#include "platform/dynamic_library.h"

namespace gpukit::windows::native {
namespace {

constexpr GUID kDisplayClass = {
    0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}};

// d3dkmthk.h of the Windows 10 SDK, which MinGW lacks.
struct D3DKMT_OPENADAPTERFROMLUID {
  LUID AdapterLuid;
  UINT hAdapter;
};
struct D3DKMT_CLOSEADAPTER {
  UINT hAdapter;
};
struct D3DKMT_QUERYADAPTERINFO {
  UINT hAdapter;
  UINT Type;
  void* pPrivateDriverData;
  UINT PrivateDriverDataSize;
};
struct D3DKMT_ADAPTERADDRESS {
  UINT BusNumber, DeviceNumber, FunctionNumber;
};
struct D3DKMT_QUERY_DEVICE_IDS {
  UINT PhysicalAdapterIndex, VendorID, DeviceID, SubVendorID, SubSystemID, RevisionID, BusType;
};
static_assert(sizeof(D3DKMT_OPENADAPTERFROMLUID) == 12 && sizeof(D3DKMT_QUERYADAPTERINFO) == 24);
constexpr UINT KMTQAITYPE_ADAPTERADDRESS = 6;
constexpr UINT KMTQAITYPE_ADAPTERTYPE = 15;
constexpr UINT KMTQAITYPE_PHYSICALADAPTERDEVICEIDS = 31;

}  // namespace

absl::StatusOr<std::vector<DisplayDevice>> DisplayDevices() {
  const HDEVINFO set = SetupDiGetClassDevsW(&kDisplayClass, nullptr, nullptr, DIGCF_PRESENT);
  if (set == INVALID_HANDLE_VALUE) return Failure("listing the display devices", GetLastError());
  std::vector<DisplayDevice> devices;
  SP_DEVINFO_DATA device = {.cbSize = sizeof device};
  for (DWORD i = 0; SetupDiEnumDeviceInfo(set, i, &device); ++i) {
    std::array<wchar_t, MAX_DEVICE_ID_LEN + 1> id{};
    if (!SetupDiGetDeviceInstanceIdW(set, &device, id.data(), MAX_DEVICE_ID_LEN, nullptr)) continue;
    ULONG status = 0;
    ULONG problem = 0;
    const bool has_problem =
        CM_Get_DevNode_Status(&status, &problem, device.DevInst, 0) == CR_SUCCESS &&
        (status & DN_HAS_PROBLEM) != 0;
    devices.push_back({Narrow(id.data()), has_problem ? static_cast<uint32_t>(problem) : 0});
  }
  SetupDiDestroyDeviceInfoList(set);
  return devices;
}

std::optional<RegistryValue> ReadRegistry(const std::string& key, const char* name) {
  std::array<wchar_t, 1024> data{};
  DWORD size = sizeof data - sizeof(wchar_t);
  DWORD type = REG_NONE;
  constexpr DWORD kTypes = RRF_RT_REG_SZ | RRF_RT_REG_BINARY | RRF_RT_REG_DWORD | RRF_RT_REG_QWORD;
  if (RegGetValueW(HKEY_LOCAL_MACHINE, Widen(key).c_str(), Widen(name).c_str(), kTypes, &type,
                   data.data(), &size) != ERROR_SUCCESS) {
    return std::nullopt;
  }
  if (type == REG_SZ) return RegistryValue{RegistryValue::Type::kText, Narrow(data.data())};
  return RegistryValue{RegistryValue::Type::kBytes,
                       {reinterpret_cast<const char*>(data.data()), size}};
}

std::vector<std::string> RegistrySubkeys(const std::string& key) {
  std::vector<std::string> names;
  HKEY opened = nullptr;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, Widen(key).c_str(), 0, KEY_READ, &opened) !=
      ERROR_SUCCESS) {
    return names;
  }
  std::array<wchar_t, 256> name{};  // The longest that a key's name can be.
  for (DWORD i = 0; RegEnumKeyW(opened, i, name.data(), name.size()) == ERROR_SUCCESS; ++i) {
    names.push_back(Narrow(name.data()));
  }
  RegCloseKey(opened);
  return names;
}

absl::StatusOr<KernelAdapter> DescribeLuid(uint64_t luid) {
  static const auto& gdi = *new absl::StatusOr<DynamicLibrary>(DynamicLibrary::Open("gdi32.dll"));
  LONG (*open_adapter)(D3DKMT_OPENADAPTERFROMLUID*) = nullptr;
  LONG (*query_adapter)(const D3DKMT_QUERYADAPTERINFO*) = nullptr;
  LONG (*close_adapter)(const D3DKMT_CLOSEADAPTER*) = nullptr;
  if (!gdi.ok() || !gdi->Find("D3DKMTOpenAdapterFromLuid", open_adapter) ||
      !gdi->Find("D3DKMTQueryAdapterInfo", query_adapter) ||
      !gdi->Find("D3DKMTCloseAdapter", close_adapter)) {
    return absl::NotFoundError("gdi32.dll lacks the D3DKMT functions");
  }
  D3DKMT_OPENADAPTERFROMLUID opened = {{static_cast<DWORD>(luid), static_cast<LONG>(luid >> 32)}};
  if (const LONG status = open_adapter(&opened); status < 0) {
    return Failure("D3DKMTOpenAdapterFromLuid", status);
  }
  const D3DKMT_CLOSEADAPTER handle = {opened.hAdapter};
  const absl::Cleanup close = [&] { close_adapter(&handle); };
  const auto query = [&](UINT type, auto& answer) {
    const D3DKMT_QUERYADAPTERINFO request = {opened.hAdapter, type, &answer, sizeof answer};
    return query_adapter(&request);
  };

  KernelAdapter adapter;
  if (const LONG status = query(KMTQAITYPE_ADAPTERTYPE, adapter.type_flags); status < 0) {
    return Failure("D3DKMTQueryAdapterInfo", status);
  }
  if (D3DKMT_ADAPTERADDRESS address = {}; query(KMTQAITYPE_ADAPTERADDRESS, address) >= 0) {
    adapter.bus = address.BusNumber;
    adapter.device = address.DeviceNumber;
    adapter.function = address.FunctionNumber;
  }
  if (D3DKMT_QUERY_DEVICE_IDS ids = {}; query(KMTQAITYPE_PHYSICALADAPTERDEVICEIDS, ids) >= 0) {
    adapter.vendor_id = ids.VendorID;
    adapter.device_id = ids.DeviceID;
  }
  return adapter;
}

}  // namespace gpukit::windows::native
