#include "tests/monitor/darwin/fake_iokit.h"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace gpukit::darwin {
namespace {

using Type = Property::Type;
using Lock = std::lock_guard<std::mutex>;

constexpr auto kError = static_cast<kern_return_t>(0xe00002bc);     // kIOReturnError
constexpr auto kNoDevice = static_cast<kern_return_t>(0xe00002c0);  // kIOReturnNoDevice

struct Object {
  std::shared_ptr<const Property> value;
  CFTypeRef owner = nullptr;  // Of a borrowed object, which dies with it.
  std::vector<CFTypeRef> lent;
};

struct Port {
  std::shared_ptr<const Node> entry;  // Null for an iterator.
  std::deque<std::shared_ptr<const Node>> remaining;
};

// Handles are never reused, so a stale one is always caught.
struct State {
  std::mutex mutex;
  FakeMac mac;
  FakeCounts counts;
  std::map<CFTypeRef, Object> objects;
  std::map<io_object_t, Port> ports;
  uint32_t last_handle = 0;
};

State& state = *new State;

void Require(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "fake IOKit: %s\n", rule);
  std::abort();
}

// Takes the lock itself, and lets go of it before the hook can block.
bool Fails(std::string_view function, io_object_t entry = 0) {
  std::unique_lock lock(state.mutex);
  const auto fails = state.mac.fails;
  const auto port = state.ports.find(entry);
  const bool known = port != state.ports.end() && port->second.entry != nullptr;
  const std::string class_name = known ? port->second.entry->class_name : "";
  lock.unlock();
  return fails && fails(function, class_name);
}

Object& Live(CFTypeRef handle) {
  const auto found = state.objects.find(handle);
  Require(found != state.objects.end(), "the object is null or was released");
  return found->second;
}

const Property& Typed(CFTypeRef handle, Type type) {
  const Property& value = *Live(handle).value;
  Require(value.type == type, "the object has another type");
  return value;
}

CFTypeRef NewObject(std::shared_ptr<const Property> value, CFTypeRef owner = nullptr) {
  const auto handle = reinterpret_cast<CFTypeRef>(uintptr_t{++state.last_handle});
  state.objects[handle] = {std::move(value), owner};
  if (owner == nullptr) {
    ++state.counts.created;
  } else {
    Live(owner).lent.push_back(handle);
  }
  return handle;
}

void Release(CFTypeRef handle) {
  const Object& object = Live(handle);
  Require(object.owner == nullptr, "a Get function's result was released");
  for (const CFTypeRef lent : object.lent) state.objects.erase(lent);
  state.objects.erase(handle);
  ++state.counts.released;
}

io_object_t NewPort(Port port) {
  state.ports[++state.last_handle] = std::move(port);
  ++state.counts.created;
  return state.last_handle;
}

Port& LivePort(io_object_t handle) {
  const auto found = state.ports.find(handle);
  Require(found != state.ports.end(), "the kernel object is null or was released");
  return found->second;
}

// An accelerator as it is now, or null if it was terminated.
std::shared_ptr<const Node> Current(io_object_t handle) {
  std::shared_ptr<const Node> entry = LivePort(handle).entry;
  Require(entry != nullptr, "an iterator was used as an entry");
  if (entry->id == 0) return entry;
  const auto& present = state.mac.registry.accelerators;
  const auto found = std::ranges::find(present, entry->id, &Node::id);
  return found == present.end() ? nullptr : *found;
}

CFTypeID TypeId(Type type) { return 100 + static_cast<CFTypeID>(type); }

// A part of `container`, which lives as long as the outermost object does.
CFTypeRef Lend(CFTypeRef container, const Property& part) {
  const Object& outer = Live(container);
  return NewObject({outer.value, &part}, outer.owner ? outer.owner : container);
}

const Property& Field(CFTypeRef channel, const char* key) {
  return Typed(channel, Type::kDictionary).entries.at(key);
}

uint32_t FourCharacters(const std::string& text) {
  uint32_t code = 0;
  std::ranges::reverse_copy(text, reinterpret_cast<char*>(&code));
  return code;
}

}  // namespace

void InstallFakeMac(FakeMac mac) {
  const Lock lock(state.mutex);
  state.mac = std::move(mac);
}

FakeCounts CountFakeObjects() {
  const Lock lock(state.mutex);
  return state.counts;
}

extern "C" {

CFTypeID CFArrayGetTypeID() { return TypeId(Type::kArray); }
CFTypeID CFBooleanGetTypeID() { return TypeId(Type::kBoolean); }
CFTypeID CFDataGetTypeID() { return TypeId(Type::kData); }
CFTypeID CFDictionaryGetTypeID() { return TypeId(Type::kDictionary); }
CFTypeID CFNumberGetTypeID() { return TypeId(Type::kNumber); }
CFTypeID CFStringGetTypeID() { return TypeId(Type::kString); }

CFTypeID CFGetTypeID(CFTypeRef object) {
  const Lock lock(state.mutex);
  return TypeId(Live(object).value->type);
}

void CFRelease(CFTypeRef object) {
  const Lock lock(state.mutex);
  Release(object);
}

Boolean CFBooleanGetValue(CFTypeRef boolean) {
  const Lock lock(state.mutex);
  return Typed(boolean, Type::kBoolean).number != 0;
}

const uint8_t* CFDataGetBytePtr(CFTypeRef data) {
  const Lock lock(state.mutex);
  const std::string& bytes = Typed(data, Type::kData).bytes;
  return bytes.empty() ? nullptr : reinterpret_cast<const uint8_t*>(bytes.data());
}

CFIndex CFDataGetLength(CFTypeRef data) {
  const Lock lock(state.mutex);
  return std::ssize(Typed(data, Type::kData).bytes);
}

CFTypeRef CFDictionaryGetValue(CFTypeRef dictionary, CFTypeRef key) {
  const Lock lock(state.mutex);
  const auto& entries = Typed(dictionary, Type::kDictionary).entries;
  const auto found = entries.find(Typed(key, Type::kString).bytes);
  return found == entries.end() ? nullptr : Lend(dictionary, found->second);
}

CFIndex CFArrayGetCount(CFTypeRef array) {
  const Lock lock(state.mutex);
  return std::ssize(Typed(array, Type::kArray).items);
}

CFTypeRef CFArrayGetValueAtIndex(CFTypeRef array, CFIndex index) {
  const Lock lock(state.mutex);
  return Lend(array, Typed(array, Type::kArray).items.at(index));
}

Boolean CFNumberGetValue(CFTypeRef number, CFIndex type, void* value) {
  const Lock lock(state.mutex);
  Require(type == 4, "a number was not read as kCFNumberSInt64Type");
  std::memcpy(value, &Typed(number, Type::kNumber).number, sizeof(int64_t));
  return 1;
}

CFTypeRef CFStringCreateWithCString(CFTypeRef allocator, const char* text, uint32_t encoding) {
  Require(allocator == nullptr && encoding == 0x08000100, "unknown allocator or encoding");
  if (Fails(__func__)) return nullptr;
  const Lock lock(state.mutex);
  return NewObject(std::make_shared<Property>(Property{.type = Type::kString, .bytes = text}));
}

Boolean CFStringGetCString(CFTypeRef string, char* buffer, CFIndex size, uint32_t encoding) {
  Require(encoding == 0x08000100, "unknown encoding");
  const Lock lock(state.mutex);
  const std::string& text = Typed(string, Type::kString).bytes;
  // After a failure the buffer holds anything.
  std::memset(buffer, '#', size);
  if (std::ssize(text) >= size) return 0;
  std::memcpy(buffer, text.c_str(), text.size() + 1);
  return 1;
}

CFTypeRef IOServiceMatching(const char* class_name) {
  if (Fails(__func__)) return nullptr;
  auto matching = std::make_shared<Property>();
  matching->entries["IOProviderClass"] = {.type = Type::kString, .bytes = class_name};
  const Lock lock(state.mutex);
  return NewObject(std::move(matching));
}

kern_return_t IOServiceGetMatchingServices(uint32_t port, CFTypeRef matching,
                                           io_object_t* iterator) {
  Require(port == 0, "unknown main port");
  const bool fails = Fails(__func__);
  const Lock lock(state.mutex);
  const std::string class_name =
      Typed(matching, Type::kDictionary).entries.at("IOProviderClass").bytes;
  Release(matching);
  if (fails) return kError;
  std::vector<std::shared_ptr<const Node>> all;
  if (class_name == "IOAccelerator") all = state.mac.registry.accelerators;
  if (class_name == "AppleARMIODevice") all = state.mac.registry.power_managers;
  if (class_name == "AppleSMC" && !state.mac.smc.empty()) {
    all = {std::make_shared<Node>(Node{.name = "AppleSMCKeysEndpoint"})};
  }
  *iterator = all.empty() ? 0 : NewPort({.remaining = {all.begin(), all.end()}});
  return 0;
}

io_object_t IOIteratorNext(io_object_t iterator) {
  const Lock lock(state.mutex);
  Port& port = LivePort(iterator);
  Require(port.entry == nullptr, "an entry was used as an iterator");
  if (port.remaining.empty()) return 0;
  const io_object_t next = NewPort({port.remaining.front()});
  port.remaining.pop_front();
  return next;
}

kern_return_t IOObjectRelease(io_object_t object) {
  const Lock lock(state.mutex);
  LivePort(object);
  state.ports.erase(object);
  ++state.counts.released;
  return 0;
}

kern_return_t IOObjectGetClass(io_object_t object, char* name) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr) return kNoDevice;
  std::memset(name, 0, 128);
  entry->class_name.copy(name, 127);
  return 0;
}

kern_return_t IORegistryEntryCreateCFProperties(io_object_t object, CFTypeRef* properties,
                                                CFTypeRef allocator, uint32_t options) {
  Require(allocator == nullptr && options == 0, "unknown allocator or options");
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr) return kNoDevice;
  *properties = NewObject({entry, &entry->properties});
  return 0;
}

kern_return_t IORegistryEntryGetParentEntry(io_object_t object, const char* plane,
                                            io_object_t* parent) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr || entry->parent == nullptr || std::strcmp(plane, "IOService") != 0) {
    return kNoDevice;
  }
  *parent = NewPort({entry->parent});
  return 0;
}

kern_return_t IORegistryEntryGetRegistryEntryID(io_object_t object, uint64_t* id) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr) return kNoDevice;
  *id = entry->id != 0 ? 0x100000000 + entry->id : std::hash<std::string>()(entry->name);
  return 0;
}

kern_return_t IORegistryEntryGetChildIterator(io_object_t object, const char* plane,
                                              io_object_t* iterator) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr || std::strcmp(plane, "IOService") != 0) return kNoDevice;
  *iterator = NewPort({.remaining = {entry->clients.begin(), entry->clients.end()}});
  return 0;
}

kern_return_t IORegistryEntryGetName(io_object_t object, char* name) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  name[Current(object)->name.copy(name, 127)] = 0;
  return 0;
}

uint32_t mach_task_self() { return 259; }

kern_return_t IOServiceOpen(io_object_t service, uint32_t task, uint32_t type,
                            io_object_t* connection) {
  Require(task == mach_task_self() && type == 0, "unknown task or type");
  if (Fails(__func__, service)) return kError;
  const Lock lock(state.mutex);
  *connection = NewPort({Current(service)});
  return 0;
}

kern_return_t IOServiceClose(io_object_t connection) { return IOObjectRelease(connection); }

kern_return_t IOConnectCallStructMethod(io_object_t connection, uint32_t selector, const void* in,
                                        size_t in_size, void* out, size_t* out_size) {
  Require(selector == 2 && in_size == 80 && *out_size == 80, "not a call of the SMC");
  if (Fails(__func__, connection)) return kError;
  const Lock lock(state.mutex);
  LivePort(connection);
  const auto& request = *static_cast<const SmcMessage*>(in);
  SmcMessage& answer = *static_cast<SmcMessage*>(out) = {.result = 132};
  Require(request.command == 5 || request.command == 8 || request.command == 9,
          "the SMC was not just read");
  if (request.command == 5 && request.size != 4) return 0;
  if (request.key == FourCharacters("#KEY")) {
    answer = {.bytes = {0, 0, 0, static_cast<char>(state.mac.smc.size())}};
  }
  for (uint32_t index = 0; const auto& [name, value] : state.mac.smc) {
    const uint32_t key = FourCharacters(name);
    if (request.command == 8 ? request.index != index++ : request.key != key) continue;
    answer = {.key = key, .size = 4, .type = FourCharacters("flt ")};
    if (request.command == 5) std::memcpy(answer.bytes, &value, sizeof value);
  }
  return 0;
}

// A set of channels, and a subscription, are the name of their group.
CFTypeRef IOReportCopyChannelsInGroup(CFTypeRef group, CFTypeRef, uint64_t, uint64_t, uint64_t) {
  if (Fails(__func__)) return nullptr;
  const Lock lock(state.mutex);
  if (!state.mac.io_report.entries.contains(Typed(group, Type::kString).bytes)) return nullptr;
  return NewObject(Live(group).value);
}

CFTypeRef IOReportCreateSubscription(CFTypeRef, CFTypeRef wanted, CFTypeRef* granted, uint64_t,
                                     CFTypeRef*) {
  if (Fails(__func__)) return nullptr;
  const Lock lock(state.mutex);
  *granted = NewObject(Live(wanted).value);
  return NewObject(Live(wanted).value);
}

CFTypeRef IOReportCreateSamples(CFTypeRef subscription, CFTypeRef channels, CFTypeRef*) {
  if (Fails(__func__)) return nullptr;
  const Lock lock(state.mutex);
  Live(subscription);
  return NewObject(std::make_shared<Property>(
      state.mac.io_report.entries.at(Typed(channels, Type::kString).bytes)));
}

CFTypeRef IOReportChannelGetChannelName(CFTypeRef channel) {
  const Lock lock(state.mutex);
  return Lend(channel, Field(channel, "name"));
}

CFTypeRef IOReportChannelGetUnitLabel(CFTypeRef channel) {
  const Lock lock(state.mutex);
  return Lend(channel, Field(channel, "unit"));
}

int64_t IOReportSimpleGetIntegerValue(CFTypeRef channel, int32_t) {
  const Lock lock(state.mutex);
  return Field(channel, "value").number;
}

int32_t IOReportStateGetCount(CFTypeRef channel) {
  const Lock lock(state.mutex);
  return static_cast<int32_t>(Field(channel, "states").items.size());
}

CFTypeRef IOReportStateGetNameForIndex(CFTypeRef channel, int32_t index) {
  const Lock lock(state.mutex);
  return Lend(channel, Field(channel, "states").items.at(index).entries.at("name"));
}

int64_t IOReportStateGetResidency(CFTypeRef channel, int32_t index) {
  const Lock lock(state.mutex);
  return Field(channel, "states").items.at(index).entries.at("value").number;
}

int sysctlbyname(const char* name, void* value, size_t* size, void* new_value, size_t new_size) {
  Require(new_value == nullptr && new_size == 0, "a sysctl was written");
  if (Fails(__func__)) return -1;
  const Lock lock(state.mutex);
  const std::optional<uint64_t>& bytes = state.mac.memory_bytes;
  if (std::strcmp(name, "hw.memsize") != 0 || !bytes || *size < sizeof *bytes) return -1;
  *size = sizeof *bytes;
  std::memcpy(value, &*bytes, *size);
  return 0;
}

}  // extern "C"

}  // namespace gpukit::darwin
