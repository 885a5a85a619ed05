#include "editing/symbols/key_anchor.h"

#include <algorithm>

#include "editing/symbols/lookup.h"
#include "editing/symbols/source.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

std::string_view IndentOf(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

class KeySite {
 public:
  explicit KeySite(const Symbol& symbol)
      : symbol_(symbol),
        own_(symbol.definition()),
        source_(symbol.document->language(), symbol.document->text()),
        lines_(source_.lines()),
        begin_(own_.doc.empty() ? own_.extent.begin : own_.doc.begin) {
    const syntax::Tokens& tokens = source_.tokens();
    const size_t previous = tokens.IndexAt(own_.extent.begin) - 1;
    const size_t next = tokens.IndexAt(own_.extent.end);
    in_braces_ = own_.kind == SymbolKind::kKey && tokens.IsAny(previous, "{,");
    if (in_braces_ && tokens.Is(previous, ',')) comma_before_ = tokens[previous].range();
    if (in_braces_ && tokens.Is(next, ',')) comma_after_ = tokens[next].range();
    const uint32_t end =
        source_.SkipTrailingComments(comma_after_.empty() ? own_.extent.end : comma_after_.end);
    first_line_ = lines_.LineOf(begin_);
    last_line_ = lines_.LineOf(end);
    has_own_lines_ = !in_braces_ || (source_.StartsLine(begin_) &&
                                     source_.SkipSpace(end) >= lines_.LineRange(last_line_).end);
  }

  // Without the indentation of its first line, and without a comma at its end.
  std::string Fit(std::string_view text) const {
    const LineIndex lines(text);
    const std::string_view trimmed = Trim(text);
    const uint32_t first = lines.LineOf(trimmed.data() - text.data());
    std::string_view base = IndentOf(lines.LineText(first));
    std::vector<std::string_view> rows = Split(trimmed, '\n');
    // Text copied from its first word on has lost the indentation of that line alone.
    const bool ends_level =
        IndentOf(rows.back()) == indent() && rows.back().find_first_of("}]") == indent().size();
    if (base.empty() && ends_level) base = indent();
    // In the other two, indentation may be part of a value.
    const bool reindents =
        source_.language() == Language::kJson || source_.language() == Language::kYaml;
    std::string code(rows.front());
    for (std::string_view row : std::span(rows).subspan(1)) {
      const bool moves = reindents && !Trim(row).empty();
      if (moves) row.remove_prefix(std::min(base.size(), IndentOf(row).size()));
      code += fmt::format("\n{}{}", moves ? indent() : "", row);
    }
    if (in_braces_ && code.ends_with(',')) code.pop_back();
    return code;
  }

  StatusOr<Anchor> Replace(std::string code) const {
    const bool brings_comment =
        own_.kind == SymbolKind::kKey && (code.starts_with('#') || code.starts_with('/'));
    const ByteRange range = {brings_comment ? begin_ : own_.extent.begin, own_.extent.end};
    ASSIGN_OR_RETURN(
        const Outlined trial,
        OutlineText(symbol_.path(),
                    std::string(source_.text()).replace(range.begin, range.size(), code)));
    const auto stands_in = [&](const Definition& fresh) {
      return fresh.kind == own_.kind && fresh.extent.begin >= range.begin &&
             fresh.extent.begin < range.begin + code.size();
    };
    if (std::ranges::none_of(trial.outline->definitions, stands_in)) {
      return Error(ErrorCode::kInvalidInput,
                   "the text holds no {0} to take the place of {1}; give the whole {0}, with its "
                   "name, or use search to change a part of it",
                   NameOf(own_.kind), symbol_.name());
    }
    return Anchor{range, std::move(code)};
  }

  Anchor InsertBefore(const std::string& code) const {
    if (!has_own_lines_) return {{begin_, begin_}, code + ", "};
    return {{begin_, begin_},
            fmt::format("{}{}{}{}", code, in_braces_ ? "," : "", gap(), indent())};
  }

  Anchor InsertAfter(const std::string& code) const {
    const uint32_t end = own_.extent.end;
    if (!has_own_lines_) return {{end, end}, ", " + code};
    const bool lacks_comma = in_braces_ && comma_after_.empty();
    const uint32_t line_end = lines_.LineRange(last_line_).end;
    const ByteRange rest = {lacks_comma ? end : line_end, line_end};
    return {rest, fmt::format("{}{}{}{}{}{}", lacks_comma ? "," : "", rest.In(source_.text()),
                              gap(), indent(), code, comma_after_.empty() ? "" : ",")};
  }

  Anchor Delete() const {
    const bool takes_comma_before = comma_after_.empty() && !comma_before_.empty();
    if (!has_own_lines_) {
      return {{takes_comma_before ? comma_before_.begin : begin_,
               comma_after_.empty() ? own_.extent.end : source_.SkipSpace(comma_after_.end)}};
    }
    uint32_t first = first_line_;
    uint32_t end = last_line_ + 1;
    if (first == 0 || source_.IsBlank(first - 1)) {
      while (source_.IsBlank(end)) ++end;
      while (end >= lines_.line_count() && source_.IsBlank(first - 1)) --first;
    }
    const ByteRange range = {lines_.LineStart(first), lines_.LineStart(end)};
    if (!takes_comma_before) return {range};
    return {{comma_before_.begin, range.end},
            std::string(ByteRange{comma_before_.end, range.begin}.In(source_.text()))};
  }

 private:
  std::string_view indent() const { return source_.IndentAt(own_.extent.begin); }
  std::string_view gap() const { return own_.kind == SymbolKind::kSection ? "\n\n" : "\n"; }

  const Symbol& symbol_;
  const Definition& own_;
  const Source source_;
  const LineIndex& lines_;
  // With the comment above it.
  const uint32_t begin_;
  bool in_braces_ = false;
  ByteRange comma_before_;
  ByteRange comma_after_;
  uint32_t first_line_ = 0;
  uint32_t last_line_ = 0;
  bool has_own_lines_ = false;
};

}  // namespace

StatusOr<Anchor> AnchorToKey(const Section& section, const Symbol& symbol) {
  const KeySite site(symbol);
  if (Trim(section.replace).empty()) return site.Delete();
  std::string code = site.Fit(section.replace);
  if (section.position == SymbolPosition::kReplace) return site.Replace(std::move(code));
  return section.position == SymbolPosition::kAfter ? site.InsertAfter(code)
                                                    : site.InsertBefore(code);
}

}  // namespace tandem::editing
