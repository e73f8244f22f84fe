// Sends every row of every version's ABI table through the engine, with a marked value in each
// field, to a driver that looks for the guest's marks and answers with marks of its own.

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "broker/engine/engine.h"
#include "broker/engine/test_program.h"
#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/driver.h"

#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
#define GPUKIT_COUNTS_ALLOCATIONS  // A sanitizer has its own operator new.
thread_local size_t allocations = 0;
void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
#endif

namespace gpukit::broker {
namespace {

using rm::CallKind;
using rm::Direction;
using rm::Role;

// The guest's marks, beside kGuestPointer and its client's handle. The object lies in the range
// that the engine must rename.
constexpr uint32_t kGuestObject = 0xcaf07e57;
constexpr uint32_t kGuestNewObject = 0xcaf07e58;
constexpr uint32_t kGuestPid = 0x6e5701d0;

// The host's marks. All begin with kHostMark, and the engine's own handles with kRenamedMark.
constexpr uint32_t kHostMark = 0x4057;
constexpr uint32_t kRenamedMark = 0x6b00;
constexpr uint32_t kHostFiles = 0x4057f000;
constexpr uint32_t kHostClients = 0x4057c000;
constexpr uint64_t kForeign = 0x4057dead4057dead;

constexpr uint32_t kInstance = 5;
constexpr uint8_t kUuidByte = 0x11;
const rm::GpuInfo& Gpu() {
  static const rm::GpuInfo gpu{3, 0x300, "0000:03:00.0",
                               "GPU-11111111-1111-1111-1111-111111111111"};
  return gpu;
}

uint64_t Load(const uint8_t* at, size_t size) {
  uint64_t value = 0;
  std::memcpy(&value, at, std::min<size_t>(size, 8));
  return value;
}

// Repeats `value` to fill a field of any size.
void Store(uint8_t* at, size_t size, uint64_t value) {
  for (size_t i = 0; i < size; i += 8) std::memcpy(at + i, &value, std::min<size_t>(size - i, 8));
}

// Calls `visit(field, struct, value)` for each special value in `bytes`.
void ForEachValue(const rm::Layout* layout, std::span<uint8_t> bytes, const auto& visit) {
  for (size_t at = 0; layout != nullptr && at < bytes.size(); at += layout->size) {
    uint8_t* const base = &bytes[at];
    for (const rm::Field& field : layout->special) {
      const bool present = field.when_offset == rm::kNoOffset ||
                           Load(base + field.when_offset, 4) == field.when_value;
      for (size_t i = 0; present && i < field.count; ++i) {
        visit(field, base, base + field.offset + i * field.stride);
      }
    }
  }
}

bool HasWord(std::span<const uint8_t> bytes, const auto& matches) {
  for (size_t at = 0; at + 4 <= bytes.size(); at += 4) {
    if (matches(static_cast<uint32_t>(Load(&bytes[at], 4)))) return true;
  }
  return false;
}

constexpr uint32_t kDatum = 1 << 20;  // The largest plain number in a reply.

// The half by which a leaked pointer is known. In a sanitizer's heap the low one can be a plain
// number, even 0.
uint32_t TellingHalf(uint64_t pointer) {
  const auto low = static_cast<uint32_t>(pointer);
  return low > kDatum ? low : static_cast<uint32_t>(pointer >> 32);
}

enum class Reply { kOwn, kForeign, kStatus, kErrno };

class MarkingDriver : public rm::Driver {
 public:
  explicit MarkingDriver(const rm::Abi& abi) : abi_(abi) {}

  std::string Version() const override { return std::string(abi_.version()); }
  std::vector<rm::GpuInfo> Gpus() const override { return {Gpu()}; }
  int Open(rm::Node node) override {
    if (node.kind == rm::Node::Kind::kUvm) uvm_file_ = next_file_;
    return next_file_++;
  }
  void Close(int) override {}
  int Map(int, uint64_t, uint64_t, rm::Pages&) override { return -ENODEV; }
  void Unmapped(int, uint64_t, uint64_t) override {}
  int Events(int, Descriptor&) override { return -ENODEV; }

  int Ioctl(int file, uint32_t request, void* argument) override {
    EXPECT_EQ(static_cast<uint32_t>(file) >> 16, kHostMark);
    const bool uvm = file == uvm_file_;
    const rm::Call* call =
        uvm ? abi_.Find(CallKind::kUvm, request)
            : abi_.FindEscape(rm::EscapeNumber(request), rm::EscapeSize(request));
    const size_t size = !uvm ? rm::EscapeSize(request) : call->params ? call->params->size : 0;
    const std::span bytes(static_cast<uint8_t*>(argument), size);
    const rm::Call* selected = nullptr;
    if (call->selector_offset != rm::kNoOffset) {
      selected =
          abi_.Find(call->selector, static_cast<uint32_t>(Load(&bytes[call->selector_offset], 4)));
    }
    reached.insert({call, selected});

    // The engine's own questions get true answers, so that the row's call follows them.
    const bool helping = row != nullptr && row != call && row != selected;
    const Reply how = helping ? Reply::kOwn : reply;
    rm::Params top(call->params, argument);
    rm::Params params(selected ? selected->params : nullptr, top.GetPointer("params"));
    const uint32_t made = top.Get("hObjectNew");
    strict_ = row != nullptr && !helping && !(selected && IsClient(*selected));
    Visit(call->params, bytes, selected, how);

    params.Set("fbInfoList[].data", kDatum);
    if (selected != nullptr && IsClient(*selected)) top.Set("hObjectNew", ++last_client_);
    if (row == nullptr && made >> 16 == kRenamedMark) object_ = made;
    for (const char* name : {"status", "params.status", "rmStatus"}) {
      top.Set(name, how == Reply::kStatus ? rm::NV_ERR_GENERIC : 0);
    }
    return how == Reply::kErrno ? -EIO : 0;
  }

  static bool IsClient(const rm::Call& call) { return call.name.starts_with("NV01_ROOT"); }

  const rm::Call* row = nullptr;  // Null during the set-up.
  uint32_t guest_client = kGuestObject;
  Reply reply = Reply::kOwn;
  std::set<const rm::Call*> reached;
  std::set<uint32_t> pointers;  // The telling halves.
  size_t values = 0;
  uint64_t address = 0;  // What a field that holds one must have.
  uint64_t named_file = kHostFiles;

 private:
  void Visit(const rm::Layout* layout, std::span<uint8_t> bytes, const rm::Call* selected,
             Reply how) {
    EXPECT_FALSE(HasWord(bytes,
                         [&](uint32_t word) {
                           return word == kGuestPointer >> 32 || word == guest_client ||
                                  word == kGuestObject || word == kGuestNewObject ||
                                  word == kGuestPid;
                         }))
        << "a guest's value reached the driver in " << (layout ? layout->name : "plain bytes");
    ForEachValue(layout, bytes, [&](const rm::Field& field, uint8_t* base, uint8_t* at) {
      const uint64_t value = Load(at, field.size);
      if (field.role == Role::kPointer && value != 0 && value != kGuestPointer) {
        pointers.insert(TellingHalf(value));
        const rm::Layout* target = field.element_size == 0 ? selected->params : field.target;
        size_t size = field.element_size;
        if (field.length_offset != rm::kNoOffset) {
          const size_t length = Load(base + field.length_offset, 4);
          size = std::max<size_t>(size, 1) * length * (field.squared ? length : 1);
        }
        if (size == 0) size = target->size;
        Visit(target, {reinterpret_cast<uint8_t*>(value), size}, selected, how);
      }
      if (field.role == Role::kBounded) {
        EXPECT_LE(value, field.limit) << field.name;
        return;
      }
      if (strict_ && field.direction != Direction::kOut) Check(field, value);
      Answer(field, at, how);
    });
  }

  // Clearing a field would hide the guest's mark too, so each must hold its translation.
  void Check(const rm::Field& field, uint64_t value) {
    ++values;
    if (field.role == Role::kClient && !field.ignored) {
      EXPECT_EQ(value, kHostClients + 1) << field.name;
    } else if (field.role == Role::kObject && field.creates) {
      EXPECT_TRUE(value >> 16 == kRenamedMark || (field.count > 1 && value == 0x6bffffff))
          << field.name;
    } else if (field.role == Role::kObject) {
      EXPECT_EQ(value, object_) << field.name;
    } else if (field.role == Role::kDescriptor) {
      EXPECT_EQ(value, named_file) << field.name;
    } else if (field.role == Role::kAddress) {
      EXPECT_EQ(value, address) << field.name;
    } else if (field.role == Role::kPointer) {
      EXPECT_TRUE(value != 0 || field.element_size == 0) << field.name;
    }
  }

  // A hostile answer also overwrites the fields that the driver should only read.
  void Answer(const rm::Field& field, uint8_t* at, Reply how) const {
    if (field.role == Role::kDeviceInstance) return Store(at, field.size, kInstance);
    if (how != Reply::kOwn) return Store(at, field.size, kForeign);
    if (field.direction != Direction::kOut || field.role == Role::kPointer) return;
    Store(at, field.size,
          field.role == Role::kObject  ? object_
          : field.role == Role::kGpuId ? Gpu().gpu_id
                                       : kForeign);
  }

  const rm::Abi& abi_;
  int next_file_ = kHostFiles;
  int uvm_file_ = -1;
  uint32_t last_client_ = kHostClients;
  uint32_t object_ = 0;
  bool strict_ = false;
};

// A row, and for one with a union, the member.
struct Case {
  const rm::Call* row = nullptr;
  const rm::Call* escape = nullptr;  // That carries it.
  uint32_t function = 0;             // Of the heap; or the class, for RM_ALLOC_MEMORY.
};

std::vector<Case> CasesOf(const rm::Abi& abi) {
  std::vector<Case> cases;
  for (const rm::Call& row : abi.calls()) {
    if (row.kind == CallKind::kClass || row.kind == CallKind::kControl) {
      for (const rm::Call& escape : abi.calls()) {
        if (escape.selector_offset != rm::kNoOffset && escape.selector == row.kind) {
          cases.push_back({&row, &escape});
        }
      }
    } else if (row.name == "NV_ESC_RM_VID_HEAP_CONTROL") {
      for (uint32_t function = 0; function < 32; ++function)
        cases.push_back({&row, &row, function});
    } else if (row.name == "NV_ESC_RM_ALLOC_MEMORY") {
      cases.push_back({&row, &row, rm::NV01_MEMORY_SYSTEM});
      cases.push_back({&row, &row, rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR});
    } else if (row.selector_offset == rm::kNoOffset) {
      cases.push_back({&row, &row});
    }
  }
  return cases;
}

enum class Fate { kForwarded, kAnswered, kRefused };

// Written out, so that a row cannot stop reaching the driver unnoticed.
Fate FateOf(const Case& c) {
  const std::string_view name = c.row->name;
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) != 0;
  };
  if (is({"NV_ESC_SYS_PARAMS", "NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO",
          "NV2080_CTRL_CMD_GPU_GET_PIDS", "NV2080_CTRL_CMD_GPU_GET_PID_INFO",
          "AMPERE_SMC_CONFIG_SESSION", "AMPERE_SMC_MONITOR_SESSION"})) {
    return Fate::kAnswered;
  }
  bool served = true;
  if (name == "NV_ESC_RM_VID_HEAP_CONTROL") {
    served = c.function == 2 || c.function == 3 || c.function == 5 || c.function == 14 ||
             c.function == 27;
  }
  return served ? Fate::kForwarded : Fate::kRefused;
}

class Trial {
 public:
  Trial(const rm::Abi& abi, const Case& c, Reach reach = Reach::kDescriptors)
      : driver(abi),
        engine(Engine::Create(driver, abi, {{Gpu()}, {}},
                              [this](const Refusal& refusal) { why = refusal.why; })),
        session(engine->Connect({}, reach)),
        program(*session, abi, Gpu(), kGuestPid) {
    constexpr uint32_t kDoorbell = 0xc461;  // It can be mapped.
    uint32_t object_class = c.row->kind == CallKind::kControl ? rm::NV20_SUBDEVICE_0 : kDoorbell;
    if (c.row->name.starts_with("NV00F8_")) object_class = rm::NV_MEMORY_FABRIC;
    EXPECT_EQ(program.Make(Program::kDevice, kGuestObject, object_class), 0);
    if (c.row->name.starts_with("NV0000_CTRL_CMD_OS_UNIX_")) {
      named_file_ = session->Open({});
      driver.named_file = kHostFiles + 2;
    }
  }

  Message Marked(const Case& c, bool with_addresses) const {
    Message message(*c.escape, c.escape->repeats ? 3 : 1);
    if (c.row != c.escape) message.Select(*c.row, 24);
    rm::Params argument = message.argument();
    argument.Set("function", c.function);
    if (c.row->name == "NV_ESC_RM_ALLOC_MEMORY") {
      argument.Set("params.hClass", c.function);
      argument.Set("params.flags", 1U << 30);
    }
    argument.SetText("versionString", program.abi.version());
    if (c.row->name == "NV_ESC_RM_ALLOC_CONTEXT_DMA2") argument.Set("hClass", rm::NV01_CONTEXT_DMA);

    for (uint32_t i = 0; i < message.buffers.size(); ++i) {
      ForEachValue(message.layouts[i], message.buffers[i].bytes,
                   [&](const rm::Field& field, uint8_t* base, uint8_t* at) {
                     if (field.role != Role::kPointer) {
                       Store(at, field.size, Mark(field, with_addresses));
                     } else if (field.element_size != 0) {
                       const bool list = field.length_offset != rm::kNoOffset;
                       if (list) Store(base + field.length_offset, 4, 4);
                       message.Attach(i, field, field.target,
                                      size_t{field.element_size} * (field.squared ? 16
                                                                    : list        ? 4
                                                                                  : 1));
                     }
                   });
    }
    return message;
  }

  int64_t Send(const Case& c, Message& message) {
    int file = program.control_file;
    if (c.row->kind == CallKind::kUvm) file = session->Open({rm::Node::Kind::kUvm});
    if (c.row->name == "NV_ESC_REGISTER_FD") file = session->Open({});
    Prepare(c, file, message);
    driver.row = c.row;
    driver.guest_client = program.client;
    driver.reached.clear();
    driver.pointers.clear();
    return message.Send(*session, file, kGuestPid);
  }

  std::string why;
  MarkingDriver driver;
  const std::unique_ptr<Engine> engine;
  const std::unique_ptr<Session> session;
  const Program program;

 private:
  // Makes what the row needs to be there already, at address 0.
  void Prepare(const Case& c, int file, Message& message) {
    const Reply reply = std::exchange(driver.reply, Reply::kOwn);
    driver.row = nullptr;
    const std::string_view name = c.row->name;
    const auto row = [&](std::string_view other) {
      return Marked({program.abi.Find(other), program.abi.Find(other)}, false);
    };
    if (name == "UVM_MAP_EXTERNAL_ALLOCATION" || name == "UVM_UNMAP_EXTERNAL") {
      Message range = row("UVM_CREATE_EXTERNAL_RANGE");
      range.argument().Set("length", kPageBytes);
      range.Send(*session, file);
    } else if (name == "NV_ESC_RM_UNMAP_MEMORY" || name == "NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO") {
      Message map = row("NV_ESC_RM_MAP_MEMORY");
      map.Send(*session, file);
      Message move = row("NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO");
      move.argument().Set("pOldCpuAddress", map.argument().Get64("params.pLinearAddress"));
      move.Send(*session, file);
    } else if (c.row->rule == "import" || c.row->rule == "export_info") {
      const rm::Call* const exports =
          program.abi.Find("NV0000_CTRL_CMD_OS_UNIX_EXPORT_OBJECT_TO_FD");
      Marked({exports, c.escape}, false).Send(*session, file);
    } else if (c.function == rm::NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR ||
               c.function == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) {
      message.pages = std::make_shared<HeapPages>(kPageBytes);
      driver.address = reinterpret_cast<uintptr_t>(message.pages->MapPart(0).bytes.data());
    }
    driver.reply = reply;
  }

  uint64_t Mark(const rm::Field& field, bool with_addresses) const {
    switch (field.role) {
      case Role::kClient:
        return program.client;
      case Role::kObject:
        return field.creates ? kGuestNewObject : kGuestObject;
      case Role::kDescriptor:
        return static_cast<uint64_t>(named_file_);
      case Role::kBounded:
        return field.name == "pidInfoListCount" || field.name == "numObjects" ? 1 : 0;
      case Role::kGpuId:
        return Gpu().gpu_id;
      case Role::kGpuUuid:
        return kUuidByte * uint64_t{0x0101010101010101};
      case Role::kDeviceInstance:
        return kInstance;
      case Role::kProcessId:
        return kGuestPid;
      default:
        return with_addresses ? kGuestPointer : 0;
    }
  }

  int named_file_ = program.control_file;
};

void ExpectNothingOfTheHost(const Trial& trial, Message& message, Message& sent) {
  for (size_t i = 0; i < message.buffers.size(); ++i) {
    const std::span<uint8_t> bytes = message.buffers[i].bytes;
    EXPECT_FALSE(HasWord(bytes,
                         [&](uint32_t word) {
                           return word >> 16 == kHostMark || word >> 16 == kRenamedMark ||
                                  trial.driver.pointers.contains(word);
                         }))
        << "a host's value reached the guest in buffer " << i;
    ForEachValue(message.layouts[i], bytes, [&](const rm::Field& field, uint8_t*, uint8_t* at) {
      if (field.direction == Direction::kIn || field.role == Role::kPointer) {
        EXPECT_EQ(Load(at, field.size), Load(&sent.buffers[i].bytes[at - bytes.data()], field.size))
            << field.name << " lost the guest's value";
      }
    });
  }
}

class TableTest : public testing::TestWithParam<std::string_view> {
 protected:
  const rm::Abi& abi_ = **rm::Abi::ForVersion(GetParam());
};

TEST_P(TableTest, NoMarkCrossesInEitherDirectionAndEveryServedRowArrives) {
  std::set<const rm::Call*> tried;
  size_t values = 0;
  for (const Case& c : CasesOf(abi_)) {
    tried.insert({c.row, c.escape});
    for (const Reply reply : {Reply::kOwn, Reply::kForeign, Reply::kStatus, Reply::kErrno}) {
      SCOPED_TRACE(testing::Message() << c.row->name << " in " << c.escape->name << ", function "
                                      << c.function << ", reply " << static_cast<int>(reply));
      Trial trial(abi_, c);
      trial.driver.reply = reply;
      Message message = trial.Marked(c, false);
      Message sent = trial.Marked(c, false);
      const int64_t status = trial.Send(c, message);
      const Fate fate = FateOf(c);
      EXPECT_EQ(trial.driver.reached.contains(c.row), fate == Fate::kForwarded) << trial.why;
      if (fate == Fate::kRefused) {
        EXPECT_TRUE(status == rm::NV_ERR_NOT_SUPPORTED || status == -EOPNOTSUPP) << status;
        EXPECT_TRUE(trial.why.ends_with(" not supported")) << trial.why;
      } else if (reply == Reply::kOwn) {
        EXPECT_EQ(status, 0) << trial.why;
      } else if (fate == Fate::kForwarded && reply == Reply::kErrno) {
        EXPECT_EQ(status, -EIO) << trial.why;
      }
      ExpectNothingOfTheHost(trial, message, sent);
      values += trial.driver.values;
      trial.driver.row = nullptr;
      trial.driver.reply = Reply::kOwn;
    }
  }
  EXPECT_EQ(tried.size(), abi_.calls().size());
  EXPECT_GT(values, 1000);
}

TEST_P(TableTest, AGuestsAddressIsRefusedOrCleared) {
  size_t refused = 0;
  for (const Case& c : CasesOf(abi_)) {
    SCOPED_TRACE(c.row->name);
    Trial trial(abi_, c);
    Message message = trial.Marked(c, true);
    trial.Send(c, message);
    refused += trial.why.ends_with("is an address in the caller") ? 1 : 0;
    trial.driver.row = nullptr;
  }
  EXPECT_GT(refused, 0);
}

TEST_P(TableTest, AGuestThatPagesCannotReachIsToldSo) {
  std::set<std::string_view> refused;
  for (const Case& c : CasesOf(abi_)) {
    Trial trial(abi_, c, Reach::kNone);
    Message message = trial.Marked(c, false);
    const int64_t status = trial.Send(c, message);
    if (trial.why.ends_with("which stock Firecracker cannot have")) {
      EXPECT_TRUE(status == rm::NV_ERR_NOT_SUPPORTED || status == -EOPNOTSUPP) << c.row->name;
      EXPECT_FALSE(trial.driver.reached.contains(c.row)) << c.row->name;
      refused.insert(c.row->name);
    }
    trial.driver.row = nullptr;
  }
  for (const char* name :
       {"NV_ESC_RM_MAP_MEMORY", "NV_ESC_RM_ALLOC_MEMORY", "NV_ESC_RM_VID_HEAP_CONTROL",
        "NV_ESC_ALLOC_OS_EVENT", "UVM_ALLOC_SEMAPHORE_POOL"}) {
    EXPECT_TRUE(refused.contains(name)) << name;
  }
  EXPECT_FALSE(refused.contains("UVM_REGISTER_GPU"));
}

// A guest that has guessed the host's numbers, or another tenant's.
TEST_P(TableTest, AValueThatIsNotTheGuestsIsRefusedInEveryField) {
  size_t fields = 0;
  for (const Case& c : CasesOf(abi_)) {
    if (FateOf(c) != Fate::kForwarded || MarkingDriver::IsClient(*c.row)) continue;
    Trial trial(abi_, c);
    Message shape = trial.Marked(c, false);
    for (size_t i = 0; i < shape.buffers.size(); ++i) {
      const std::span<uint8_t> bytes = shape.buffers[i].bytes;
      ForEachValue(shape.layouts[i], bytes, [&](const rm::Field& field, uint8_t*, uint8_t* at) {
        const bool checked = field.role == Role::kClient || field.role == Role::kDescriptor ||
                             field.role == Role::kGpuId || field.role == Role::kGpuUuid ||
                             field.role == Role::kDeviceInstance;
        if (!checked || field.direction == Direction::kOut || field.count > 1 || field.ignored) {
          return;
        }
        Message message = trial.Marked(c, false);
        Store(&message.buffers[i].bytes[at - bytes.data()], field.size,
              field.role == Role::kDescriptor ? kHostFiles : kHostClients + 1);
        EXPECT_NE(trial.Send(c, message), 0) << c.row->name << " " << field.name;
        EXPECT_FALSE(trial.driver.reached.contains(c.row)) << c.row->name << " " << field.name;
        ++fields;
      });
    }
    trial.driver.row = nullptr;
  }
  EXPECT_GT(fields, 200);
}

TEST_P(TableTest, OnlyThePredictedBuffersAreAccepted) {
  for (const Case& c : CasesOf(abi_)) {
    Trial trial(abi_, c);
    const size_t count = trial.Marked(c, false).buffers.size();
    const auto expect_refused = [&](const char* what, const auto& damage) {
      Message message = trial.Marked(c, false);
      damage(message.buffers);
      EXPECT_NE(trial.Send(c, message), 0) << c.row->name << " with " << what;
      EXPECT_TRUE(trial.driver.reached.empty()) << c.row->name << " with " << what;
    };
    alignas(8) uint8_t spare[8] = {};
    expect_refused("one more", [&](auto& buffers) { buffers.push_back({0, 0, spare}); });
    for (size_t i = 0; i < count; ++i) {
      expect_refused("a short one", [&](auto& buffers) {
        buffers[i].bytes = buffers[i].bytes.first(buffers[i].bytes.size() - 1);
      });
      expect_refused("a double", [&](auto& buffers) { buffers.push_back(Buffer(buffers[i])); });
      if (i == 0) continue;
      expect_refused("a misplaced one", [&](auto& buffers) { buffers[i].pointer_offset += 4; });
      expect_refused("its own parent",
                     [&](auto& buffers) { buffers[i].parent = static_cast<uint32_t>(i); });
    }
    if (count > 1) expect_refused("one fewer", [](auto& buffers) { buffers.pop_back(); });
    trial.driver.row = nullptr;
  }
}

INSTANTIATE_TEST_SUITE_P(Versions, TableTest, testing::ValuesIn(rm::Abi::DistinctVersions()));

// The driver above fails the test for any such value that reaches it.
TEST(CountTest, NoCountOfAnyReleaseReachesPastItsArray) {
  size_t refused = 0, cleared = 0;
  for (const std::string_view version : rm::Abi::Versions()) {
    const rm::Abi& abi = **rm::Abi::ForVersion(version);
    for (const Case& c : CasesOf(abi)) {
      const rm::Layout* const layout = c.row->params;
      if (layout == nullptr) continue;
      for (const rm::Field& field : layout->special) {
        if (field.role != Role::kBounded) continue;
        SCOPED_TRACE(testing::Message() << version << " " << c.row->name << " " << field.name);
        const uint64_t most = UINT64_MAX >> (64 - 8 * field.size);
        ASSERT_LT(field.limit, most);
        Trial trial(abi, c);
        for (const uint64_t value : {field.limit + 1, most}) {
          Message message = trial.Marked(c, false);
          message.At(c.row == c.escape ? 0 : 1).Set(field.name, value, field.count - 1);
          const int64_t status = trial.Send(c, message);
          if (field.direction == Direction::kOut) {
            EXPECT_EQ(status, 0) << trial.why;
            ++cleared;
          } else {
            EXPECT_TRUE(status == rm::NV_ERR_INVALID_ARGUMENT || status == -EINVAL) << status;
            EXPECT_TRUE(trial.why.starts_with(field.name)) << trial.why;
            EXPECT_FALSE(trial.driver.reached.contains(c.row));
            ++refused;
          }
        }
        trial.driver.row = nullptr;
      }
    }
  }
  EXPECT_GT(refused, 50 * rm::Abi::Versions().size());
  EXPECT_GT(cleared, 30 * rm::Abi::Versions().size());
}

// These are written out, since the test above takes the table's word for each limit.
TEST(CountTest, TheThermalProgramEndsAtItsThirtySecondInstruction) {
  for (const std::string_view version : rm::Abi::Versions()) {
    const rm::Abi& abi = **rm::Abi::ForVersion(version);
    for (const uint32_t number : {0x20800513, 0x20808513}) {
      const rm::Call* const row = abi.Find(CallKind::kControl, number);
      if (row == nullptr && number == 0x20800513 && version < "575") continue;
      const Case c = {row, abi.Find("NV_ESC_RM_CONTROL")};
      for (const uint32_t count : {32, 33}) {
        Trial trial(abi, c);
        Message message = trial.Marked(c, false);
        Store(&message.buffers.at(1).bytes[20], 4, count);
        trial.Send(c, message);
        EXPECT_EQ(trial.driver.reached.contains(row), count == 32) << version;
        trial.driver.row = nullptr;
      }
    }
  }
}

#ifdef GPUKIT_COUNTS_ALLOCATIONS
TEST(WarmCallTest, APlainControlAllocatesNothing) {
  class QuietDriver : public MarkingDriver {
   public:
    using MarkingDriver::MarkingDriver;
    int Ioctl(int file, uint32_t request, void* argument) override {
      return quiet ? 0 : MarkingDriver::Ioctl(file, request, argument);
    }
    bool quiet = false;
  };
  const rm::Abi& abi = **rm::Abi::ForVersion(rm::Abi::Versions().back());
  QuietDriver driver(abi);
  const auto engine = Engine::Create(driver, abi, {{Gpu()}, {}}, nullptr);
  const auto session = engine->Connect({}, Reach::kNone);
  const Program program(*session, abi, Gpu());
  const size_t at_start = allocations;
  Message message = program.Control(Program::kSubdevice, rm::NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
  ASSERT_GT(allocations, at_start);
  driver.quiet = true;
  ASSERT_EQ(program.Send(message), 0);

  const size_t before = allocations;
  const int64_t status = program.Send(message);
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(status, 0);
}
#endif

}  // namespace
}  // namespace gpukit::broker
