#include "index/model/document.h"

#include "protocol/base/encoding.h"
#include "protocol/base/hash.h"

namespace tandem {
namespace {

constexpr std::string_view kUtf32LeMark("\xff\xfe\0\0", 4);
constexpr std::string_view kUtf32BeMark("\0\0\xfe\xff", 4);

}  // namespace

StatusOr<DocumentPtr> Document::FromBytes(std::string path, std::string bytes) {
  const std::string start = bytes.substr(0, kUtf32LeMark.size());
  std::optional<DecodedText> decoded = Decode(std::move(bytes));
  if (!decoded) return NotTextError(path, start);
  return std::make_shared<const Document>(std::move(path), std::move(decoded->text));
}

void Document::Identify() const {
  std::call_once(identified_, [&] {
    language_ = LanguageOf(path_, text_);
    key_ = StableHash(text_, static_cast<uint64_t>(language_));
  });
}

bool Document::IsStill(const FileRecord& record) const {
  if (StableHash(text_, static_cast<uint64_t>(record.language)) != record.key) return false;
  std::call_once(identified_, [&] {
    language_ = record.language;
    key_ = record.key;
  });
  return true;
}

Language Document::language() const {
  Identify();
  return language_;
}

ContentKey Document::key() const {
  Identify();
  return key_;
}

const LineIndex& Document::lines() const {
  std::call_once(lines_counted_, [&] { lines_.emplace(text_); });
  return *lines_;
}

Status NotTextError(std::string_view path, std::string_view bytes) {
  if (bytes.starts_with(kUtf32LeMark) || bytes.starts_with(kUtf32BeMark))
    return Error(ErrorCode::kUnsupportedFormat, "{} is in UTF-32; save it as UTF-8", path);
  return Error(ErrorCode::kUnsupportedFormat, "{} is a binary file, not text", path);
}

bool IsSettled(const FileStamp& stamp) {
  constexpr int64_t kTickNs = 2'000'000'000;
  const int64_t now = NowNs();
  const auto is_recent = [&](int64_t time) { return time > now - kTickNs && time < now + kTickNs; };
  return !is_recent(stamp.modified_ns) && !is_recent(stamp.changed_ns);
}

}  // namespace tandem
