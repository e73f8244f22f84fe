// Our end of the tests against gRPC's own library.
//   peer serve SOCKET                      serves until standard input ends
//   peer call SOCKET METHOD MILLISECONDS   sends standard input; exits with the status's code

#include <chrono>
#include <cstdint>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "platform/grpc/client.h"
#include "platform/grpc/server.h"
#include "platform/unix_socket/listener.h"
#include "tests/grpc/note.pb.h"

namespace gpukit {
namespace {

using test::Note;
using Stream = std::shared_ptr<grpc::Stream>;

std::string StandardInput() { return {std::istreambuf_iterator<char>(std::cin), {}}; }

absl::Status Serve(const std::string& path) {
  std::vector<std::thread> senders;
  const auto echo = [](const Note& note) { return absl::StatusOr<Note>(note); };
  const auto fail = [](const Note& note) {
    return absl::StatusOr<Note>(absl::NotFoundError(note.text()));
  };
  const auto spell = [](const Note& note, const Stream& stream) {
    for (const char letter : note.text()) stream->Send(std::string(1, letter));
    stream->Finish(absl::OkStatus());
  };
  const auto watch = [&](const Note& note, const Stream& stream) {
    senders.emplace_back([note, stream] {
      while (stream->Send(note.text()) &&
             !stream->AwaitEnd(DeadlineIn(std::chrono::milliseconds(5)))) {
      }
      std::cout << (stream->ended() ? "ended\n" : "open\n") << std::flush;
    });
  };

  auto listener = UnixListener::Create(path, {});
  if (!listener.ok()) return listener.status();
  auto server =
      grpc::Server::Start(*std::move(listener), {{"/t.T/Echo", grpc::Unary<Note>(echo)},
                                                 {"/t.T/Fail", grpc::Unary<Note>(fail)},
                                                 {"/t.T/Spell", grpc::Streaming<Note>(spell)},
                                                 {"/t.T/Watch", grpc::Streaming<Note>(watch)}});
  if (!server.ok()) return server.status();
  std::cout << "ready\n" << std::flush;
  StandardInput();
  server->reset();
  for (std::thread& sender : senders) sender.join();
  return absl::OkStatus();
}

absl::Status Call(const std::string& path, const std::string& method, int64_t milliseconds) {
  Note note;
  note.set_text(StandardInput());
  const absl::StatusOr<Note> reply =
      grpc::Call<Note>(path, method, note, DeadlineIn(std::chrono::milliseconds(milliseconds)));
  if (reply.ok()) std::cout << reply->text();
  return reply.status();
}

}  // namespace
}  // namespace gpukit

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 5 ? gpukit::Call(argv[2], argv[3], std::stoll(argv[4])) : gpukit::Serve(argv[2]);
  std::cerr << status.message();
  return status.raw_code();
}
