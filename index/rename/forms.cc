#include "index/rename/forms.h"

#include <algorithm>

#include "index/rename/names.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem::rename {
namespace {

std::string_view TypeOf(TSNode node) { return ts_node_is_null(node) ? "" : ts_node_type(node); }

std::string_view TypeAt(const std::vector<TSNode>& nodes, size_t i) {
  return i < nodes.size() ? TypeOf(nodes[i]) : "";
}

}  // namespace

std::vector<TSNode> Forms::NodesAround(ByteRange range) {
  if (!tree_) {
    StatusOr<syntax::Tree> parsed = syntax::GrammarOf(document_.language())
                                        .Parse(syntax::Excerpt(document_.text()).text(), stop_);
    tree_ = parsed.ok() ? *std::move(parsed) : nullptr;
  }
  std::vector<TSNode> nodes;
  if (*tree_ == nullptr) return nodes;
  const TSNode root = ts_tree_root_node(tree_->get());
  const TSNode leaf = ts_node_descendant_for_byte_range(root, range.begin, range.end);
  for (TSNode node = root; !ts_node_is_null(node);
       node = ts_node_child_with_descendant(node, leaf)) {
    nodes.push_back(node);
    if (ts_node_eq(node, leaf)) break;
  }
  std::ranges::reverse(nodes);
  return nodes;
}

std::string_view Forms::TextOf(TSNode node) const {
  if (ts_node_is_null(node)) return "";
  return ByteRange{ts_node_start_byte(node), ts_node_end_byte(node)}.In(document_.text());
}

std::optional<Shorthand> Forms::ShorthandAt(ByteRange name) {
  const Language language = document_.language();
  if (!IsScript(language) && language != Language::kRust) return std::nullopt;
  const std::vector<TSNode> nodes = NodesAround(name);
  if (TypeAt(nodes, 0).starts_with("shorthand_property_identifier"))
    return Shorthand{name.begin, IsExportKey(name)};
  if (TypeAt(nodes, 0) == "shorthand_field_identifier")
    return Shorthand{ts_node_start_byte(nodes[1])};
  if (TypeAt(nodes, 1) == "shorthand_field_initializer")
    return Shorthand{ts_node_start_byte(nodes[0])};
  // The arguments of a macro are only tokens.
  if (TypeAt(nodes, 1) != "token_tree" || !TextOf(nodes[1]).starts_with('{')) return std::nullopt;
  const std::string_view type = TextOf(ts_node_prev_sibling(nodes[1]));
  const bool stands_alone = IsOneOf(TextOf(ts_node_prev_sibling(nodes[0])), {"{", ","}) &&
                            IsOneOf(TextOf(ts_node_next_sibling(nodes[0])), {"}", ","});
  if (!stands_alone || type.empty() || !IsUpper(type.front())) return std::nullopt;
  return Shorthand{ts_node_start_byte(nodes[0])};
}

bool Forms::IsExportKey(ByteRange name) {
  if (!IsScript(document_.language())) return false;
  const std::vector<TSNode> nodes = NodesAround(name);
  const size_t object = TypeAt(nodes, 1) == "pair" ? 2 : 1;
  return TypeAt(nodes, object) == "object" &&
         TypeAt(nodes, object + 1) == "assignment_expression" &&
         TextOf(ts_node_named_child(nodes[object + 1], 0)) == "module.exports";
}

bool Forms::IsTag(ByteRange name) {
  if (!IsScript(document_.language())) return false;
  return IsOneOf(TypeAt(NodesAround(name), 1), {"jsx_opening_element", "jsx_self_closing_element"});
}

bool Forms::IsLoneKey(ByteRange name) {
  if (document_.language() != Language::kRuby) return false;
  const std::vector<TSNode> nodes = NodesAround(name);
  return TypeAt(nodes, 1) == "pair" && ts_node_end_byte(nodes[1]) == name.end + 1;
}

bool Forms::IsQuotedGlobal(ByteRange name) {
  if (document_.language() != Language::kPython || document_.text()[name.begin - 1] == '.')
    return false;
  const std::vector<TSNode> nodes = NodesAround(name);
  if (TypeAt(nodes, 0) != "string_content") return false;
  bool is_annotation = false;
  for (const TSNode node : nodes) {
    const std::string_view text = TextOf(node);
    if (TypeOf(node) == "expression_statement" && text.starts_with("__all__")) return true;
    if (TypeOf(node) != "type") continue;
    // These take strings that are only strings.
    if (text.find("Literal[") != text.npos || text.find("Annotated[") != text.npos) return false;
    is_annotation = true;
  }
  return is_annotation;
}

std::optional<uint32_t> Forms::CalleeOfLabel(ByteRange name) {
  const std::string_view text = document_.text();
  const Language language = document_.language();
  const char mark = language == Language::kPython || language == Language::kKotlin ? '=' : ':';
  const size_t after = text.find_first_not_of(" \t", name.end);
  if (after == std::string_view::npos || text[after] != mark ||
      text.substr(after + 1).starts_with(mark)) {
    return std::nullopt;
  }
  const std::vector<TSNode> nodes = NodesAround(name);
  const auto list = std::ranges::find_if(
      nodes, [&](TSNode node) { return ts_node_start_byte(node) < name.begin; });
  const auto is_list = [](TSNode node) {
    return IsOneOf(TypeOf(node), {"argument_list", "arguments", "value_arguments"});
  };
  // Ruby's list may do without parentheses, and then starts with the label.
  const auto own = std::find_if(nodes.begin(), list == nodes.end() ? list : list + 1, is_list);
  if (own == nodes.end() || !is_list(*own)) return std::nullopt;
  uint32_t end = ts_node_start_byte(*own);
  while (end > 0 && IsSpace(text[end - 1])) --end;
  for (int depth = 0; end > 0 && (depth > 0 || text[end - 1] == '>' || text[end - 1] == ']');
       --end) {
    const char c = text[end - 1];
    depth += c == '>' || c == ']' ? 1 : c == '<' || c == '[' ? -1 : 0;
  }
  return end;
}

}  // namespace tandem::rename
