// The text of doc comments and docstrings.
#include <algorithm>
#include <span>

#include "index/syntax/describe.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

std::string_view WithoutQuotes(std::string_view literal) {
  literal.remove_prefix(std::min(literal.find_first_of("\"'"), literal.size()));
  const size_t quotes = literal.starts_with(R"(""")") || literal.starts_with("'''") ? 3 : 1;
  return literal.size() < 2 * quotes ? "" : literal.substr(quotes, literal.size() - 2 * quotes);
}

// Ruby's `=begin` to `=end`, or Lua's `--[[` to `]]`.
std::string_view WithoutFences(std::string_view comment) {
  if (comment.starts_with('=')) return comment.substr(6, comment.rfind("\n=end") - 6);
  comment.remove_prefix(std::min(comment.find_first_not_of("-[="), comment.size()));
  return comment.substr(0, comment.find_last_not_of("-]=") + 1);
}

// The lines of a comment or docstring, without its markers.
std::vector<std::string_view> DocLines(std::string_view doc) {
  const auto strip = [](std::string_view& line, std::string_view marks) {
    line.remove_prefix(std::min(line.find_first_not_of(marks), line.size()));
  };
  const bool is_block = doc.starts_with("/*");
  const bool is_fenced =
      doc.starts_with("=begin") || (doc.starts_with("--[") && doc.ends_with(']'));
  const bool is_lines =
      doc.starts_with("//") || doc.starts_with('#') || (doc.starts_with("--") && !is_fenced);
  if (is_fenced) {
    doc = WithoutFences(doc);
  } else if (is_block) {
    doc.remove_prefix(2);
    if (doc.ends_with('/')) doc.remove_suffix(1);
    while (doc.ends_with('*')) doc.remove_suffix(1);
    strip(doc, "*!");
  } else if (!is_lines) {
    doc = WithoutQuotes(doc);
  }
  std::vector<std::string_view> lines = Split(doc, '\n');
  for (std::string_view& line : lines) {
    if (is_lines || (is_block && Trim(line).starts_with('*'))) {
      line = Trim(line);
      strip(line,
            is_block ? "*" : (line.starts_with('#') ? "#:" : (line.starts_with('-') ? "-" : "/!")));
    }
    while (!line.empty() && IsSpace(line.back())) line.remove_suffix(1);
  }
  // The first line follows the opening marker, so its indentation says nothing.
  if (!is_lines && !lines.empty()) lines[0] = Trim(lines[0]);
  size_t margin = std::string_view::npos;
  const std::span indented = std::span(lines).subspan(is_lines || lines.empty() ? 0 : 1);
  for (const std::string_view line : indented) {
    margin = std::min(margin, line.find_first_not_of(" \t"));
  }
  for (std::string_view& line : indented) line.remove_prefix(std::min(margin, line.size()));
  return lines;
}

// The text of a C# doc comment. A tag that refers to something gives way to its name.
std::string WithoutTags(std::string_view xml) {
  std::string plain;
  for (size_t open = 0; (open = xml.find('<')) != xml.npos;) {
    const size_t close = xml.find_first_of("<>", open + 1);
    const bool is_tag = close != xml.npos && xml[close] == '>' &&
                        (IsWordByte(xml[open + 1]) || xml[open + 1] == '/');
    plain += xml.substr(0, is_tag ? open : open + 1);
    const std::string_view tag = is_tag ? xml.substr(open, close - open) : "";
    if (const size_t quote = tag.find('"'); quote != tag.rfind('"')) {
      const bool is_heading = tag.starts_with("<param ") || tag.starts_with("<typeparam ") ||
                              tag.starts_with("<exception ");
      if (is_heading || tag.ends_with('/'))
        plain += tag.substr(quote + 1, tag.find('"', quote + 1) - quote - 1);
      if (is_heading) plain += ": ";
    }
    if (tag == "<returns") plain += "Returns: ";
    xml.remove_prefix((is_tag ? close : open) + 1);
  }
  return plain += xml;
}

}  // namespace

std::string DocOf(Language language, const Definition& definition, std::string_view text) {
  std::string doc;
  const bool is_xml = language == Language::kCSharp && definition.doc.In(text).starts_with("///");
  for (const std::string_view line : DocLines(definition.doc.In(text))) {
    const std::string plain = is_xml ? std::string(Trim(WithoutTags(line))) : std::string(line);
    if (plain.empty() && !line.empty()) continue;
    if (!doc.empty()) doc += '\n';
    doc += plain;
  }
  while (doc.ends_with('\n')) doc.pop_back();
  return doc;
}

}  // namespace tandem
