#include "shell/terminal/keys.h"

#include <optional>
#include <vector>

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::shell {
namespace {

// xterm's numbering.
constexpr int kShift = 1;
constexpr int kAlt = 2;
constexpr int kControl = 4;

constexpr std::pair<std::string_view, int> kModifiers[] = {
    {"c", kControl}, {"ctrl", kControl}, {"control", kControl}, {"m", kAlt},      {"a", kAlt},
    {"alt", kAlt},   {"meta", kAlt},     {"s", kShift},         {"shift", kShift}};

enum class Form { kCharacter, kCursor, kFunction, kNumbered };

struct NamedKey {
  std::string_view name;
  Form form;
  std::string_view code;
};

using enum Form;
constexpr NamedKey kKeys[] = {
    {"Up", kCursor, "A"},         {"Down", kCursor, "B"},      {"Right", kCursor, "C"},
    {"Left", kCursor, "D"},       {"ArrowUp", kCursor, "A"},   {"ArrowDown", kCursor, "B"},
    {"ArrowRight", kCursor, "C"}, {"ArrowLeft", kCursor, "D"}, {"Home", kCursor, "H"},
    {"End", kCursor, "F"},        {"Enter", kCharacter, "\r"}, {"Return", kCharacter, "\r"},
    {"Tab", kCharacter, "\t"},    {"Esc", kCharacter, "\x1b"}, {"Escape", kCharacter, "\x1b"},
    {"Space", kCharacter, " "},   {"Insert", kNumbered, "2"},  {"Backspace", kCharacter, "\x7f"},
    {"Delete", kNumbered, "3"},   {"Del", kNumbered, "3"},     {"PageUp", kNumbered, "5"},
    {"PageDown", kNumbered, "6"}, {"PgUp", kNumbered, "5"},    {"PgDn", kNumbered, "6"},
    {"F1", kFunction, "P"},       {"F2", kFunction, "Q"},      {"F3", kFunction, "R"},
    {"F4", kFunction, "S"},       {"F5", kNumbered, "15"},     {"F6", kNumbered, "17"},
    {"F7", kNumbered, "18"},      {"F8", kNumbered, "19"},     {"F9", kNumbered, "20"},
    {"F10", kNumbered, "21"},     {"F11", kNumbered, "23"},    {"F12", kNumbered, "24"}};

// Removes one modifier from the front of `key`; 0 if there is none.
int TakeModifier(std::string_view& key) {
  if (key.size() > 1 && key[0] == '^') {
    key.remove_prefix(1);
    return kControl;
  }
  const size_t end = key.find_first_of("-+");
  if (end == std::string_view::npos || end + 1 == key.size()) return 0;
  for (const auto& [name, modifier] : kModifiers) {
    if (ToLower(key.substr(0, end)) != name) continue;
    key.remove_prefix(end + 1);
    return modifier;
  }
  return 0;
}

std::optional<char> WithControl(char c) {
  if (IsLetter(c) || (c >= '@' && c <= '_') || c == ' ') return static_cast<char>(c & 0x1f);
  if (c == '?') return '\x7f';
  if (c == '/') return '\x1f';
  if (c == '\x7f') return '\b';
  if (c == '\r' || c == '\t' || c == '\x1b') return c;
  return std::nullopt;
}

StatusOr<std::string> BytesOfCharacter(std::string character, int modifiers) {
  if ((modifiers & kShift) != 0) {
    if (character == "\t") return "\x1b[Z";
    if (IsLower(character[0])) character[0] = static_cast<char>(character[0] - 'a' + 'A');
  }
  if ((modifiers & kControl) != 0) {
    const std::optional<char> control = WithControl(character[0]);
    if (!control) {
      return Error(ErrorCode::kInvalidInput, "a terminal has no code for Ctrl with \"{}\"",
                   EscapeControls(character));
    }
    character = *control;
  }
  return (modifiers & kAlt) != 0 ? "\x1b" + character : character;
}

StatusOr<std::string> BytesOfNamed(const NamedKey& key, int modifiers, bool application) {
  if (key.form == kCharacter) return BytesOfCharacter(std::string(key.code), modifiers);
  const std::string held = modifiers == 0 ? "" : fmt::format(";{}", modifiers + 1);
  if (key.form == kNumbered) return fmt::format("\x1b[{}{}~", key.code, held);
  if (modifiers != 0) return fmt::format("\x1b[1{}{}", held, key.code);
  return fmt::format("\x1b{}{}", key.form == kFunction || application ? 'O' : '[', key.code);
}

}  // namespace

StatusOr<std::string> BytesOfKey(std::string_view key, bool application_cursor_keys) {
  std::string_view name = key;
  int modifiers = 0;
  while (const int modifier = TakeModifier(name)) modifiers |= modifier;
  if (!name.empty() && IsUtf8(name) && DecodeCharacter(name).size == name.size()) {
    return BytesOfCharacter(std::string(name), modifiers);
  }
  std::vector<std::string_view> names;
  for (const NamedKey& known : kKeys) {
    if (ToLower(known.name) == ToLower(name)) {
      return BytesOfNamed(known, modifiers, application_cursor_keys);
    }
    names.push_back(known.name);
  }
  const std::optional<std::string_view> nearest = Nearest(name, names);
  return Error(ErrorCode::kInvalidInput, "there is no key \"{}\"; {}",
               EscapeControls(Abbreviate(key, 40)),
               nearest ? fmt::format("did you mean \"{}\"?", *nearest)
                       : "name one such as Enter, Down, Esc, F5 or C-c, and send text as input");
}

}  // namespace tandem::shell
