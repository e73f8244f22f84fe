// The calls on TCP sockets that differ by OS. No socket here blocks; only Await waits.

#ifndef GPUKIT_PLATFORM_HTTP_SERVER_SOCKET_H_
#define GPUKIT_PLATFORM_HTTP_SERVER_SOCKET_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gpukit::net {

using Socket = uintptr_t;

enum class Direction : uint8_t { kRead, kWrite };

// Call before binding: lets a restart have the port at once, but no second server share it.
void PrepareListener(Socket listener);

// Why this thread's last call failed.
std::string LastError();

// False if the socket is not ready; it may say so before the time has passed.
bool Await(Socket socket, Direction direction, std::chrono::milliseconds timeout);

std::optional<Socket> Accept(Socket listener);

// These return how many bytes moved, which is 0 if they would have to wait, or nullopt if the
// connection has ended.
std::optional<size_t> Receive(Socket socket, std::span<char> buffer);
std::optional<size_t> Send(Socket socket, std::string_view data);

void EndSending(Socket socket);

// Ends both directions, which wakes a thread in Await.
void Interrupt(Socket socket);

void Close(Socket socket);

}  // namespace gpukit::net

#endif  // GPUKIT_PLATFORM_HTTP_SERVER_SOCKET_H_
