#include "index/imports/config.h"

#include <algorithm>
#include <charconv>

#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem {
namespace {

// What lies deeper is left out, which bounds the recursion.
constexpr size_t kMostDepth = 24;

std::string_view TypeOf(TSNode node) { return ts_node_type(node); }

// Without comments, and with the parts of an error in its place.
std::vector<TSNode> ChildrenOf(TSNode parent) {
  std::vector<TSNode> children;
  TSTreeCursor cursor = ts_tree_cursor_new(parent);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
    const TSNode child = ts_tree_cursor_current_node(&cursor);
    if (ts_node_is_error(child)) {
      if (ts_tree_cursor_goto_first_child(&cursor)) continue;
    } else if (ts_node_is_named(child) && !ts_node_is_missing(child) &&
               TypeOf(child) != "comment") {
      children.push_back(child);
    }
    while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      more = ts_tree_cursor_goto_parent(&cursor);
    }
  }
  ts_tree_cursor_delete(&cursor);
  return children;
}

// The character of a `\u00e9` at the start of `text`, or 0.
char32_t EscapedCharacter(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return 0;
  uint32_t code = 0;
  const char* end = text.data() + 6;
  return std::from_chars(text.data() + 2, end, code, 16).ptr == end ? code : 0;
}

// Names, paths and descriptions are one line, so a line break becomes a space.
std::string Unquote(std::string_view quoted) {
  if (!quoted.starts_with('"') && !quoted.starts_with('\'')) return std::string(quoted);
  const char quote = quoted[0];
  const size_t marks = quoted.size() >= 6 && quoted[1] == quote && quoted[2] == quote ? 3 : 1;
  std::string text;
  for (size_t i = marks; i + marks < quoted.size(); ++i) {
    if (char32_t code = quote == '"' ? EscapedCharacter(quoted.substr(i)) : 0; code != 0) {
      i += 5;
      if (const char32_t low = EscapedCharacter(quoted.substr(i + 1));
          (code & 0xfc00) == 0xd800 && low != 0) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
        i += 6;
      }
      AppendCharacter(code < ' ' ? ' ' : code, text);
    } else if (quote == '"' && quoted[i] == '\\') {
      ++i;
      text += std::string_view("nrt").find(quoted[i]) == std::string_view::npos ? quoted[i] : ' ';
    } else {
      text += quoted[i];
    }
  }
  return text;
}

// The two grammars name most of their nodes alike.
class Reader {
 public:
  Reader(std::string_view text, const Cancellation& stop) : text_(text), stop_(stop) {}

  void Read(TSNode node, size_t depth, Config& into) const {
    const std::string_view type = TypeOf(node);
    if (type == "string") {
      into.text = Unquote(TextOf(node));
      return;
    }
    if (depth > kMostDepth || stop_.ShouldStop()) return;
    const std::vector<TSNode> children = ChildrenOf(node);
    const bool is_keyed = type == "pair" || type == "table" || type == "table_array_element";
    Config* place = &into;
    if (is_keyed && !children.empty()) {
      for (std::string& key : KeysOf(children[0])) {
        if (++depth > kMostDepth) return;
        place = &MemberOf(*place, std::move(key));
      }
      if (type == "table_array_element") place = &place->items.emplace_back();
    }
    for (size_t i = is_keyed ? 1 : 0; i < children.size(); ++i) {
      Read(children[i], depth + 1, type == "array" ? place->items.emplace_back() : *place);
    }
  }

 private:
  std::string_view TextOf(TSNode node) const {
    return text_.substr(ts_node_start_byte(node),
                        ts_node_end_byte(node) - ts_node_start_byte(node));
  }

  std::vector<std::string> KeysOf(TSNode key) const {
    std::vector<std::string> keys;
    while (TypeOf(key) == "dotted_key" && ts_node_named_child_count(key) == 2) {
      keys.push_back(Unquote(TextOf(ts_node_named_child(key, 1))));
      key = ts_node_named_child(key, 0);
    }
    keys.push_back(Unquote(TextOf(key)));
    std::reverse(keys.begin(), keys.end());
    return keys;
  }

  static Config& MemberOf(Config& table, std::string key) {
    const auto found = std::ranges::find(table.items, key, &Config::key);
    if (found != table.items.end()) return *found;
    return table.items.emplace_back(Config{.key = std::move(key)});
  }

  const std::string_view text_;
  const Cancellation& stop_;
};

Config Parse(const syntax::Grammar& grammar, std::string_view text, const Cancellation& stop) {
  Config config;
  if (const StatusOr<syntax::Tree> tree = grammar.Parse(text, stop); tree.ok()) {
    Reader(text, stop).Read(ts_tree_root_node(tree->get()), 0, config);
  }
  return config;
}

}  // namespace

Config Config::FromJson(std::string_view text, const Cancellation& stop) {
  return Parse(syntax::GrammarOf(Language::kJson), text, stop);
}

Config Config::FromToml(std::string_view text, const Cancellation& stop) {
  return Parse(syntax::GrammarOf(Language::kToml), text, stop);
}

const Config& Config::operator[](std::string_view member) const {
  static const auto* const nothing = new Config;
  const auto found = std::ranges::find(items, member, &Config::key);
  return found == items.end() ? *nothing : *found;
}

std::vector<std::string> Config::Strings() const {
  std::vector<std::string> strings;
  if (!text.empty()) strings.push_back(text);
  for (const Config& item : items) {
    for (std::string& string : item.Strings()) strings.push_back(std::move(string));
  }
  return strings;
}

std::string_view QuotedAfter(std::string_view text, std::string_view mark) {
  const size_t at = text.find(mark);
  const size_t open = at == text.npos ? at : text.find('"', at + mark.size());
  if (open == text.npos) return {};
  return text.substr(open + 1, text.find('"', open + 1) - open - 1);
}

}  // namespace tandem
