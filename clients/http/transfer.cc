#include "clients/http/transfer.h"

namespace tandem::http {
namespace {

constexpr size_t kBlockBytes = 64 << 10;
constexpr size_t kUnsentBytesBeforeCutOff = 64 << 20;

}  // namespace

void Transfer::Respond(Response response) {
  response_ = std::move(response);
  End();
}

void Transfer::Begin(int status, Headers headers) {
  response_ = {status, std::move(headers)};
  streams_ = true;
  Wake();
}

void Transfer::Write(std::string_view bytes) {
  if (cut_off_) return;
  if (response_.body.size() - sent_ > kUnsentBytesBeforeCutOff) return CutOff();
  if (sent_ > response_.body.size() / 2) response_.body.erase(0, std::exchange(sent_, 0));
  response_.body += bytes;
  Wake();
}

void Transfer::End() {
  ended_ = true;
  Wake();
}

void Transfer::BreakOff() {
  broken_off_ = true;
  End();
}

void Transfer::CutOff() {
  cut_off_ = true;
  Wake();
}

void Transfer::Detach() {
  cut_off_ = true;
  suspended_ = false;
}

void Transfer::ReportIfGone() {
  if (const auto task = std::exchange(on_gone_, nullptr); task && !ended_) task();
}

MHD_Result Transfer::Proceed() {
  if (cut_off_) return MHD_NO;
  if (response_.status == 0) {
    Suspend();
    return MHD_YES;
  }
  MHD_Response* response =
      streams_
          ? Mhd().create_response_from_callback(MHD_SIZE_UNKNOWN, kBlockBytes, &Read, this, nullptr)
          : Mhd().create_response_from_buffer(response_.body.size(), response_.body.data(),
                                              MHD_RESPMEM_PERSISTENT);
  if (response == nullptr) return MHD_NO;
  for (const auto& [name, value] : response_.headers)
    Mhd().add_response_header(response, name.c_str(), value.c_str());
  const MHD_Result queued = Mhd().queue_response(connection_, response_.status, response);
  Mhd().destroy_response(response);
  return queued;
}

ssize_t Transfer::Read(void* self, uint64_t /*position*/, char* buffer, size_t room) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  if (transfer.cut_off_) return MHD_CONTENT_READER_END_WITH_ERROR;
  const size_t size = transfer.response_.body.copy(buffer, room, transfer.sent_);
  transfer.sent_ += size;
  if (size == 0 && transfer.ended_)
    return transfer.broken_off_ ? MHD_CONTENT_READER_END_WITH_ERROR
                                : MHD_CONTENT_READER_END_OF_STREAM;
  if (size == 0) transfer.Suspend();
  return static_cast<ssize_t>(size);
}

void Transfer::Suspend() {
  if (!std::exchange(suspended_, true)) Mhd().suspend_connection(connection_);
}

void Transfer::Wake() {
  if (!std::exchange(suspended_, false)) return;
  Mhd().resume_connection(connection_);
  on_wake_();
}

}  // namespace tandem::http
