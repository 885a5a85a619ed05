#include "index/syntax/language_unit.h"
#include "index/syntax/languages/keys.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_markdown();

namespace tandem::syntax {
namespace {

// The scanner overruns its buffer at 255 nested quotes and lists, and indexes a table of ASCII by
// any character. Each level takes a `>` or a column of space at the start of a line.
void Mask(std::string& text) {
  constexpr int kMostLevels = 200;
  constexpr std::string_view kMarks = " \t>-+*.)0123456789";
  int levels = 0;
  bool in_marks = true;
  for (char& c : text) {
    const bool ends_line = c == '\n' || c == '\r';
    levels = ends_line ? 0 : levels + (c == '\t' ? 4 : c == ' ' || c == '>' ? 1 : 0);
    if (static_cast<unsigned char>(c) >= 0x80 || (in_marks && levels > kMostLevels)) c = 'x';
    in_marks = ends_line || (in_marks && kMarks.find(c) != std::string_view::npos);
  }
}

struct Heading {
  size_t level = 0;
  Definition section;
};

Heading ReadHeading(Node node, std::string_view text) {
  const std::string_view written = Trim(node.text());
  const std::string_view line = Trim(written.substr(0, written.find_first_of("\r\n")));
  std::string_view name = line;
  size_t level = node.ChildOfType("setext_h1_underline") ? 1 : 2;
  if (node.Is("atx_heading")) {
    level = std::min(line.find_first_not_of('#'), line.size());
    name.remove_prefix(level);
    const std::string_view unclosed = name.substr(0, name.find_last_not_of('#') + 1);
    name = Trim(unclosed.empty() || IsSpace(unclosed.back()) ? unclosed : name);
  }
  const auto range_of = [&](std::string_view part) {
    const auto begin = static_cast<uint32_t>(part.empty() ? 0 : part.data() - text.data());
    return ByteRange{begin, static_cast<uint32_t>(begin + part.size())};
  };
  return {level,
          {.kind = SymbolKind::kSection,
           .name = range_of(name),
           .extent = {range_of(line).begin, static_cast<uint32_t>(text.size())},
           .signature = range_of(line)}};
}

// Those outside quotes and lists. The grammar's own sections ignore underlined headings.
std::vector<Heading> FindHeadings(Node document, std::string_view text) {
  std::vector<Heading> headings;
  for (std::vector<Node> nodes = {document}; !nodes.empty();) {
    const Node node = nodes.back();
    nodes.pop_back();
    if (node.Is("atx_heading") || node.Is("setext_heading")) {
      if (!Trim(node.text()).empty()) headings.push_back(ReadHeading(node, text));
    } else if (node.Is("document") || node.Is("section") || node.Is("ERROR")) {
      const std::vector<Node> children = node.Children();
      nodes.insert(nodes.end(), children.rbegin(), children.rend());
    }
  }
  return headings;
}

void Visit(Node document, const Scope& top, OutlineBuilder& out) {
  std::vector<Heading> headings = FindHeadings(document, out.tokens().text);
  std::vector<std::pair<size_t, Scope>> open = {{0, top}};
  for (auto heading = headings.begin(); heading != headings.end(); ++heading) {
    const auto next = std::find_if(heading + 1, headings.end(), [&](const Heading& other) {
      return other.level <= heading->level;
    });
    if (next != headings.end()) heading->section.extent.end = next->section.extent.begin;
    while (open.size() > 1 && open.back().first >= heading->level) open.pop_back();
    open.emplace_back(heading->level, out.Add(heading->section, open.back().second));
  }
}

}  // namespace

extern constexpr LanguageUnit kMarkdownUnit = {
    .language = Language::kMarkdown,
    .name = "markdown",
    .title = "Markdown",
    .extensions = ".md .markdown ",
    .grammar = tree_sitter_markdown,
    .mask = Mask,
    .is_lexed_by_grammar = true,
    .visit = Visit,
    .is_misjudged = IsNeverMisjudged,
};

}  // namespace tandem::syntax
