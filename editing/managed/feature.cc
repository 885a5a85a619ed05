#include "editing/managed/feature.h"

#include <re2/re2.h>

#include "protocol/base/base64.h"
#include "protocol/base/hash.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kNone = std::string::npos;

StatusOr<std::shared_ptr<const RE2>> Compile(const std::string& pattern,
                                             const std::string& rewrite) {
  auto compiled = std::make_shared<const RE2>(pattern, RE2::Quiet);
  std::string problem = compiled->error();
  if (compiled->ok() && compiled->CheckRewriteString(rewrite, &problem)) return compiled;
  return Error(ErrorCode::kConfigInvalid, "{}: {}", Abbreviate(pattern, 100), problem);
}

uint32_t Checksum(std::string_view text) { return static_cast<uint32_t>(StableHash(text)); }

// The marker is `tandem:NAME:SIZE:GAP:CHECKSUM:ORIGINAL;` in a comment, and stands GAP bytes after
// the SIZE bytes that took the place of ORIGINAL, which is in base64. This form is kept in users'
// files.
struct InPlace {
  std::string Opening() const {
    return fmt::format("{}{}tandem:{}:", comment.close.empty() ? " " : "", comment.open, name);
  }

  Status Apply(std::string& text) const {
    std::vector<re2::StringPiece> groups(anchor->NumberOfCapturingGroups() + 1);
    const auto count = static_cast<int>(groups.size());
    if (!anchor->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), count))
      return Error(ErrorCode::kNoMatch, "its anchor is not in the file");
    const size_t start = groups[0].data() - text.data();
    const size_t end = start + groups[0].size();
    const size_t next = std::max(end, start + 1);
    if (next <= text.size() && anchor->Match(text, next, text.size(), RE2::UNANCHORED, nullptr, 0))
      return Error(ErrorCode::kAmbiguousMatch, "its anchor is in the file more than once");
    std::string put;
    anchor->Rewrite(&put, replacement, groups.data(), count);
    const size_t at = comment.close.empty() && !put.ends_with('\n')
                          ? std::min(text.find_first_of("\r\n", end), text.size())
                          : end;
    // After a whole line, a comment would swallow the next one.
    const char* line_break = comment.close.empty() && put.ends_with('\n') ? "\n" : "";
    const std::string marker =
        fmt::format("{}{}:{}:{:08x}:{}{}{}{}", Opening(), put.size(), at - end, Checksum(put),
                    ToBase64({groups[0].data(), groups[0].size()}), *line_break != 0 ? '.' : ';',
                    comment.close, line_break);
    text.insert(at, marker).replace(start, end - start, put);
    return OkStatus();
  }

  Status Undo(std::string& text) const {
    static const re2::LazyRE2 kFields = {
        R"((\d{1,9}):(\d{1,9}):([0-9a-f]{8}):([A-Za-z0-9+/=]*)(;|\.\n))"};
    const size_t at = text.find(Opening());
    if (at == kNone) {
      if (text.find(fmt::format("tandem:{}:", name)) == kNone) return OkStatus();
      return Error(ErrorCode::kConflict,
                   "its marker is in another kind of comment than it has now");
    }
    re2::StringPiece rest(text);
    rest.remove_prefix(at + Opening().size());
    size_t size = 0;
    size_t gap = 0;
    uint32_t checksum = 0;
    std::string encoded;
    const bool is_whole =
        RE2::Consume(&rest, *kFields, &size, &gap, RE2::Hex(&checksum), &encoded) &&
        rest.starts_with(comment.close) && size + gap <= at &&
        Checksum(std::string_view{text}.substr(at - gap - size, size)) == checksum;
    const std::optional<std::string> original = FromBase64(encoded);
    if (!is_whole || !original)
      return Error(ErrorCode::kConflict, "its change has been edited since, and is left as it is");
    text.erase(at, rest.data() - text.data() + comment.close.size() - at)
        .replace(at - gap - size, size, *original);
    return OkStatus();
  }

  std::string name;
  std::shared_ptr<const RE2> anchor;
  std::string replacement;
  CommentSyntax comment;
};

struct Block {
  Status Apply(std::string& text) const {
    if (payload.find(open) != kNone || payload.find(close) != kNone)
      return Error(ErrorCode::kInvalidInput, "its text holds its own sentinel");
    if (text.find(open) != kNone)
      return Error(ErrorCode::kConflict, "its sentinel is in the file's own text");
    const size_t first_break = text.find('\n');
    const bool is_crlf = first_break != kNone && first_break > 0 && text[first_break - 1] == '\r';
    const std::string_view body =
        std::string_view{payload}.substr(0, payload.find_last_not_of("\r\n") + 1);
    char previous = 0;
    for (const char c : fmt::format("\n{}\n{}\n{}\n", open, body, close)) {
      if (is_crlf && c == '\n' && previous != '\r') text += '\r';
      text += previous = c;
    }
    return OkStatus();
  }

  // A sentinel counts only at the start of a line.
  static size_t FindLine(const std::string& text, const std::string& sentinel, size_t from) {
    if (from == 0 && text.starts_with(sentinel)) return 0;
    const size_t line_break = text.find('\n' + sentinel, from);
    return line_break == kNone ? kNone : line_break + 1;
  }

  Status Undo(std::string& text) const {
    std::vector<std::pair<size_t, size_t>> blocks;
    for (size_t start = 0, end = 0; (start = FindLine(text, open, end)) != kNone;) {
      end = FindLine(text, close, start + 1);
      if (end == kNone || FindLine(text, open, start + 1) < end)
        return Error(ErrorCode::kConflict,
                     "its block has lost its closing sentinel, and is left as it is");
      blocks.emplace_back(start, end += close.size());
    }
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      auto [start, end] = *block;
      const std::string_view line_break = text[start + open.size()] == '\r' ? "\r\n" : "\n";
      if (std::string_view{text}.substr(end).starts_with(line_break)) end += line_break.size();
      // The break before it is the block's, unless that would join two lines of the file's own.
      const std::string_view before = std::string_view{text}.substr(0, start);
      if (before.ends_with(line_break)) {
        const std::string_view own = before.substr(0, before.size() - line_break.size());
        const bool joins = !own.empty() && !own.ends_with('\n') && end < text.size() &&
                           text[end] != '\n' && text[end] != '\r';
        if (!joins) start = own.size();
      }
      text.erase(start, end - start);
    }
    return OkStatus();
  }

  std::string open;
  std::string close;
  std::string payload;
};

}  // namespace

std::optional<CommentSyntax> CommentSyntax::Of(std::string_view path) {
  constexpr std::string_view kKnown[][3] = {
      {" js mjs cjs jsx ts tsx css scss less jsonc c h cc cpp hpp go rs java kt cs swift php ",
       "/*", "*/"},
      {" py sh bash zsh fish rb pl toml yaml yml conf cfg bashrc zshrc profile ", "#", ""},
      {" html htm xml svg md ", "<!--", "-->"},
      {" lua sql hs ", "--", ""},
      {" el lisp ", ";;", ""}};
  const std::string_view name = NameOfFile(path);
  const std::string extension = fmt::format(" {} ", name.substr(name.rfind('.') + 1));
  for (const auto& [extensions, open, close] : kKnown) {
    if (extensions.find(extension) != kNone)
      return CommentSyntax{std::string(open), std::string(close)};
  }
  return std::nullopt;
}

std::string CommentSyntax::Around(std::string_view text) const {
  return fmt::format("{} {}{}{}", open, text, close.empty() ? "" : " ", close);
}

StatusOr<Feature> InPlaceFeature(const std::string& name, const std::string& anchor,
                                 const std::string& replacement, const CommentSyntax& comment) {
  ASSIGN_OR_RETURN(auto compiled, Compile(anchor, replacement));
  const InPlace change{name, std::move(compiled), replacement, comment};
  return Feature{.name = name,
                 .apply = std::bind_front(&InPlace::Apply, change),
                 .undo = std::bind_front(&InPlace::Undo, change)};
}

Feature BlockFeature(std::string name, std::string open, std::string close, std::string payload) {
  const auto block =
      std::make_shared<const Block>(Block{std::move(open), std::move(close), std::move(payload)});
  return {.name = std::move(name),
          .apply = std::bind_front(&Block::Apply, block),
          .undo = std::bind_front(&Block::Undo, block)};
}

Status AddOldForms(Feature& feature, std::span<const OldForm> forms) {
  for (const OldForm& form : forms) {
    ASSIGN_OR_RETURN(auto pattern, Compile(form.pattern, form.original));
    feature.undo = [pattern, original = form.original,
                    undo = std::move(feature.undo)](std::string& text) {
      RETURN_IF_ERROR(undo(text));
      RE2::GlobalReplace(&text, *pattern, original);
      return OkStatus();
    };
  }
  return OkStatus();
}

Reconciled Reconcile(std::string text, std::span<const Feature> features) {
  Reconciled result{.outcomes = std::vector<Reconciled::Outcome>(features.size())};
  // If their order has changed since they were applied, one may come off only after another has.
  for (bool is_stuck = true, has_moved = true; is_stuck && has_moved;) {
    is_stuck = has_moved = false;
    for (size_t i = features.size(); i-- > 0;) {
      Reconciled::Outcome& outcome = result.outcomes[i];
      if (!outcome.name.empty() && outcome.failure.ok()) continue;
      const uint64_t before = StableHash(text);
      Status failure = features[i].undo(text);
      const bool failed = !failure.ok();
      const bool came_off = StableHash(text) != before;
      outcome = {features[i].name, failed || came_off, failed, std::move(failure)};
      is_stuck = is_stuck || failed;
      has_moved = has_moved || came_off;
    }
  }
  result.clean = text;
  for (size_t i = 0; i < features.size(); ++i) {
    Reconciled::Outcome& outcome = result.outcomes[i];
    if (!features[i].enabled || !outcome.failure.ok()) continue;
    outcome.failure = features[i].apply(text);
    outcome.is_applied = outcome.failure.ok();
  }
  result.wanted = std::move(text);
  return result;
}

}  // namespace tandem::editing
