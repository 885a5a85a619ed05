#include "index/files/spelling.h"

#include <utf8proc.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include "protocol/base/encoding.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem {
namespace {

bool IsAscii(std::string_view text) { return AsciiPrefix(text) == text.size(); }

std::string Normalized(std::string text, utf8proc_option_t form) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &mapped, form);
  if (size >= 0) text.assign(reinterpret_cast<const char*>(mapped), size);
  std::free(mapped);
  return text;
}

// Composed, and with one U+FFFD for a run of stray bytes, however many a decoder makes of it.
std::string LookOf(std::string_view name) {
  constexpr std::string_view kReplacement = "\uFFFD";
  std::string look;
  while (!name.empty()) {
    const auto [code, size] = DecodeCharacter(name);
    const std::string_view shown = code == kInvalidCharacter ? kReplacement : name.substr(0, size);
    if (shown != kReplacement || !look.ends_with(kReplacement)) look += shown;
    name.remove_prefix(size);
  }
  return Normalized(std::move(look), UTF8PROC_COMPOSE);
}

std::string NameIn(const std::string& folder, std::string_view name) {
  namespace fs = std::filesystem;
  std::error_code error;
  const bool has_one_spelling = IsAscii(name) && name.find('\\') == std::string_view::npos;
  // Stray bytes come from a program, which knows the name.
  if (has_one_spelling || !IsUtf8(name) ||
      fs::exists(fs::symlink_status(JoinPath(folder, name), error))) {
    return std::string(name);
  }
  const std::string wanted = LookOf(name);
  std::vector<std::string> alike;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::string other = at->path().filename();
    if (LookOf(other) == wanted || LookOf(EscapeControls(other)) == wanted)
      alike.push_back(std::move(other));
  }
  return alike.size() == 1 ? alike.front() : std::string(name);
}

}  // namespace

std::vector<std::string> SpellingsOf(std::string_view text) {
  std::vector<std::string> spellings = {std::string(text)};
  if (IsAscii(text)) return spellings;
  const std::string utf8 = ToUtf8(text, IsUtf8(text) ? Charset::kUtf8 : Charset::kWindows1252);
  for (const utf8proc_option_t form : {UTF8PROC_COMPOSE, UTF8PROC_DECOMPOSE}) {
    std::string other = Normalized(utf8, form);
    if (std::ranges::count(spellings, other) == 0) spellings.push_back(std::move(other));
  }
  return spellings;
}

std::string AsSpelledOnDisk(std::string_view absolute) {
  if (absolute.size() >= PATH_MAX) return std::string(absolute);
  std::string path;
  for (const std::string_view name : Split(absolute.substr(1), '/')) {
    path += '/';
    path += NameIn(path, name);
  }
  return path;
}

std::string InEverySpelling(std::string_view bytes) {
  const Encoding encoding = DetectEncoding(bytes).value_or(Encoding{});
  bytes.remove_prefix(ByteOrderMarkSize(encoding));
  // Latin-1 patterns keep their bytes too, for the names that are in Latin-1.
  std::string text =
      ToUtf8(bytes, encoding.charset == Charset::kWindows1252 ? Charset::kUtf8 : encoding.charset);
  std::ranges::replace(text, '\r', '\n');
  std::string patterns;
  for (const std::string_view line : Split(text, '\n')) {
    for (const std::string& spelling : SpellingsOf(line)) {
      patterns.append(spelling) += '\n';
      if (Trim(spelling) != spelling) patterns.append(Trim(spelling)) += '\n';
    }
  }
  return patterns;
}

}  // namespace tandem
