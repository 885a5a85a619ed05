#include "index/syntax/language_unit.h"
#include "index/syntax/languages/keys.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_yaml();

namespace tandem::syntax {
namespace {

constexpr size_t kLongestAction = 2000;
// The scanner forgets what is nested more deeply than about this many columns can be.
constexpr size_t kDeepestIndent = 120;

// The size of the template's action that starts at `at`, or 0: Go's and Jinja's `{{ }}`, `{% %}`
// and `{# #}`, ERB's `<% %>`, and a build tool's `@name@`. GitHub's `${{ }}` is plain YAML.
size_t SizeOfAction(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at, kLongestAction);
  const char before = at > 0 ? text[at - 1] : '\n';
  if (rest.starts_with('@') && IsSpace(before)) {
    size_t end = 1;
    while (end < rest.size() && (IsWordByte(rest[end]) || rest[end] == '.' || rest[end] == '-')) {
      ++end;
    }
    return end > 1 && rest.substr(end).starts_with('@') ? end + 1 : 0;
  }
  constexpr std::pair<std::string_view, std::string_view> kMarks[] = {
      {"{{", "}}"}, {"{%", "%}"}, {"{#", "#}"}, {"<%", "%>"}};
  for (const auto& [opener, closer] : kMarks) {
    if (before == '$' || !rest.starts_with(opener)) continue;
    const size_t end = rest.find(closer, 2);
    return end == std::string_view::npos ? 0 : end + 2;
  }
  return 0;
}

// Calls `visit` with each action, and the text before it on its line.
template <class Visit>
void ForEachAction(std::string_view text, const Visit& visit) {
  size_t line = 0;
  for (size_t at = 0; (at = text.find_first_of("{<@\n", at)) != std::string_view::npos;) {
    if (text[at] == '\n') line = at + 1;
    const size_t size = SizeOfAction(text, at);
    const size_t begin = std::max(line, at - std::min(at, kLongestAction));
    if (size > 0) visit(at, size, text.substr(begin, at - begin));
    at += std::max<size_t>(size, 1);
  }
}

// An action becomes a word, or nothing where it stands for whole lines.
void Mask(std::string& text) {
  const std::string_view view = text;
  ForEachAction(view, [&](size_t at, size_t size, std::string_view before) {
    const std::string_view after = view.substr(at + size, kLongestAction);
    const bool ends_line = Trim(after.substr(0, after.find('\n'))).empty();
    const bool stands_alone = Trim(before).empty() && !after.starts_with(':');
    const bool is_block = ends_line && Trim(before).ends_with(':') && view[at + 2] == '-';
    std::fill_n(&text[at], size, stands_alone || is_block ? ' ' : 'x');
  });
}

// An action inside quotes leaves the text YAML, as in Ansible.
std::string_view DialectOf(const Tokens& tokens) {
  bool is_template = false;
  ForEachAction(tokens.text, [&](size_t /*at*/, size_t /*size*/, std::string_view before) {
    is_template |= before.find_first_of("\"'#") == std::string_view::npos;
  });
  if (is_template) return "templates";
  const bool is_deep = std::ranges::any_of(Split(tokens.text, '\n'), [](std::string_view line) {
    return line.size() > kDeepestIndent && line.find_first_not_of(" -?") > kDeepestIndent;
  });
  return is_deep ? "such deep nesting" : "";
}

// The grammar does not see a template's actions. Those on a pair's last line or indented under it
// are part of it, and a closing `{{ end }}` is not, though a node may run to the end of the file.
ByteRange ExtentOf(Node pair, const Tokens& tokens) {
  if (pair.Is("flow_pair")) return pair.range();
  Node last = pair;
  while (!last.Is("flow_node") && !last.Is("block_scalar") && last.FirstChild()) {
    last = last.Children().back();
  }
  const std::string_view text = tokens.text;
  const auto end_of_line = [&](size_t at) { return std::min(text.find('\n', at), text.size()); };
  size_t end = end_of_line(std::max(last.end(), pair.begin() + 1) - 1);
  for (size_t next = 0; (next = text.find_first_not_of(" \r\n", end)) != text.npos;) {
    if (SizeOfAction(text, next) == 0 || tokens.IndentAt(next) <= tokens.IndentAt(pair.begin()))
      break;
    end = end_of_line(next + SizeOfAction(text, next));
  }
  return {pair.begin(), static_cast<uint32_t>(end)};
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("block_mapping_pair"):
    case Id("flow_pair"):
      if (const auto inside =
              AddKey(ExtentOf(node, out.tokens()), node["key"], node["value"], scope, out)) {
        out.Visit(node["value"], *inside);
      }
      return;
    case Id("block_sequence"):
    case Id("block_sequence_item"):
    case Id("flow_sequence"):
      return;
    default:
      return out.VisitChildren(node, scope);
  }
}

constexpr std::string_view kTextTypes[] = {"block_scalar", "double_quote_scalar",
                                           "single_quote_scalar"};

}  // namespace

extern constexpr LanguageUnit kYamlUnit = {
    .language = Language::kYaml,
    .name = "yaml",
    .title = "YAML",
    .extensions = ".yaml .yml ",
    .file_names = ".clang-format .clang-tidy .clangd CITATION.cff ",
    .grammar = tree_sitter_yaml,
    .mask = Mask,
    .lexical_rules = {.hash_comments = true},
    .is_lexed_by_grammar = true,
    .text_types = kTextTypes,
    .visit = Visit,
    .foreign_dialect = DialectOf,
    .is_misjudged = IsNeverMisjudged,
};

}  // namespace tandem::syntax
