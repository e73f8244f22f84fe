#ifndef GPUKIT_HAL_RM_SIM_TEST_RIG_H_
#define GPUKIT_HAL_RM_SIM_TEST_RIG_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/client/client.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/simulator.h"

namespace gpukit::rm {

using enum CallKind;

inline constexpr uint64_t kMib = 1 << 20;
inline constexpr uint32_t kSystem = NVOS32_ATTR_LOCATION_PCI << 25;

// A simulator, and a client on its first GPU.
struct Rig {
  explicit Rig(SimProfile profile = {})
      : sim(*Simulator::Create(std::move(profile))),
        abi(**Abi::ForVersion(sim->Version())),
        client(Connect()) {}

  std::unique_ptr<RmClient> Connect(size_t gpu = 0) const {
    auto made = std::make_unique<RmClient>(*sim, abi);
    EXPECT_EQ(made->Connect(sim->Gpus().at(gpu)), NV_OK);
    return made;
  }

  using Fields = std::initializer_list<std::pair<std::string_view, uint64_t>>;

  OwnParams Make(CallKind kind, uint32_t number, Fields fields = {}) const {
    OwnParams params(abi.Find(kind, number));
    for (const auto& [name, value] : fields) params.Set(name, value);
    EXPECT_TRUE(params.ok());
    return params;
  }

  int Ioctl(int file, uint32_t escape, const OwnParams& params) const {
    return sim->Ioctl(file, EscapeRequest(escape, params.size()), params.data());
  }

  uint32_t Escape(RmClient& on, uint32_t escape, Fields fields) const {
    OwnParams params = Make(kEscape, escape, fields);
    return on.Escape(params);
  }

  OwnParams Ask(uint32_t object, uint32_t control, Fields fields = {}) const {
    OwnParams params = Make(kControl, control, fields);
    EXPECT_EQ(client->Control(object, params), NV_OK) << CallName(kControl, control);
    return params;
  }

  uint32_t Memory(uint32_t handle, uint64_t size, uint32_t class_id = NV01_MEMORY_LOCAL_USER,
                  uint32_t attr = 0) const {
    const OwnParams params = Make(kClass, class_id, {{"owner", 1}, {"size", size}, {"attr", attr}});
    return client->Alloc(client->device(), class_id, params.data(), handle);
  }

  uint32_t Free(uint32_t handle) const {
    return Escape(*client, NV_ESC_RM_FREE, {{"hRoot", client->handle()}, {"hObjectOld", handle}});
  }

  uint32_t Dup(RmClient& to, uint32_t from_client, uint32_t from) const {
    return Escape(to, NV_ESC_RM_DUP_OBJECT,
                  {{"hClient", to.handle()},
                   {"hParent", to.device()},
                   {"hClientSrc", from_client},
                   {"hObjectSrc", from}});
  }

  uint32_t AskName(RmClient& on) const {
    OwnParams name = Make(kControl, NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
    return on.Control(on.subdevice(), name);
  }

  std::unique_ptr<Simulator> sim;
  const Abi& abi;
  std::unique_ptr<RmClient> client;
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_SIM_TEST_RIG_H_
