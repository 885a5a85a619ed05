#include <absl/container/flat_hash_set.h>

#include "index/syntax/data.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/languages/keys.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_toml();

namespace tandem {

std::vector<SyntaxError> FindRepeatedKeys(const Outline& outline, std::string_view text) {
  constexpr size_t kMostErrors = 20;
  std::vector<SyntaxError> errors;
  absl::flat_hash_set<std::pair<int32_t, std::string_view>> seen;
  absl::flat_hash_set<std::string_view> arrays;
  for (const Definition& key : outline.definitions) {
    const std::string_view name = key.name.In(text);
    // Each item of an array of tables may have the same tables in it.
    const std::string_view top = name.substr(0, name.find('.'));
    if (key.signature.In(text).starts_with("[[")) arrays.insert(top);
    if (key.kind == SymbolKind::kSection && arrays.contains(top)) continue;
    if (!seen.emplace(key.parent, name).second && errors.size() < kMostErrors) {
      errors.push_back(
          {key.name, fmt::format("{} is defined twice", EscapeControls(Abbreviate(name, 40)))});
    }
  }
  return errors;
}

namespace syntax {
namespace {

void AddTable(Node table, const Scope& scope, OutlineBuilder& out) {
  if (out.definitions().size() >= 2 * kMostKeys) return;
  const Node key = table.FirstChild();
  const size_t closer = table.text().find(']', key.end() - table.begin());
  const size_t header = closer + (table.Is("table") ? 1 : 2);
  if (!key || closer == std::string_view::npos || header > table.text().size()) return;
  const Scope inside =
      out.Add({.kind = SymbolKind::kSection,
               .name = key.Is("quoted_key") ? Unquoted(key.range()) : key.range(),
               .extent = table.range(),
               .signature = {table.begin(), static_cast<uint32_t>(table.begin() + header)}},
              scope);
  out.VisitChildren(table, inside);
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  if (node.Is("table") || node.Is("table_array_element")) return AddTable(node, scope, out);
  if (node.Is("pair")) {
    const std::vector<Node> parts = node.Children();
    if (parts.size() < 2) return;
    if (const auto inside = AddKey(node.range(), parts[0], parts[1], scope, out)) {
      out.Visit(parts[1], *inside);
    }
  } else if (node.Is("document") || node.Is("inline_table") || node.Is("ERROR")) {
    out.VisitChildren(node, scope);
  }
}

// TOML 1.1 lets an inline table span lines and end with a comma.
bool IsMisjudged(const Tokens& tokens, size_t i) {
  if (!tokens.Is(i, '}') || tokens[i].mended) return false;
  return tokens[i].starts_line || tokens.Is(i - 1, ',') ||
         tokens[tokens[i].partner + 1].starts_line;
}

// A project template's placeholders.
std::string_view DialectOf(const Tokens& tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view rest = tokens.text.substr(tokens[i].begin);
    if (rest.starts_with("{{") || rest.starts_with("{%")) return "templates";
  }
  return "";
}

constexpr std::string_view kTextTypes[] = {"quoted_key"};

}  // namespace

extern constexpr LanguageUnit kTomlUnit = {
    .language = Language::kToml,
    .name = "toml",
    .title = "TOML",
    .extensions = ".toml ",
    .file_names = "Cargo.lock Pipfile poetry.lock uv.lock ",
    .grammar = tree_sitter_toml,
    .lexical_rules = {.hash_comments = true},
    .is_lexed_by_grammar = true,
    .text_types = kTextTypes,
    .visit = Visit,
    .foreign_dialect = DialectOf,
    .is_misjudged = IsMisjudged,
};

}  // namespace syntax
}  // namespace tandem
