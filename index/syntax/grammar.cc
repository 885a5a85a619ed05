#include "index/syntax/grammar.h"

#include <cstdio>

namespace tandem::syntax {
namespace {

using Parser = std::unique_ptr<TSParser, decltype(&ts_parser_delete)>;

struct Reading {
  std::string_view text;
  const Cancellation& stop;
};

const char* Read(void* payload, uint32_t offset, TSPoint /*point*/, uint32_t* size) {
  const std::string_view text = static_cast<const Reading*>(payload)->text;
  const std::string_view rest = text.substr(std::min<size_t>(offset, text.size()));
  *size = rest.size();
  return rest.data();
}

bool ShouldStop(TSParseState* state) {
  return static_cast<const Reading*>(state->payload)->stop.ShouldStop();
}

Tree Run(TSParser* parser, std::string_view text, Grammar::Mask mask, const Cancellation& stop) {
  std::string masked;
  if (mask != nullptr) {
    mask(masked.assign(text));
    text = masked;
  }
  Reading reading = {text, stop};
  return Tree(ts_parser_parse_with_options(
      parser, nullptr, {.payload = &reading, .read = Read, .encoding = TSInputEncodingUTF8},
      {.payload = &reading, .progress_callback = ShouldStop}));
}

// Follows the parser through its log, the only place where it says that it has stalled.
struct StallListener {
  size_t limit;
  Cancellation stop;
  TSPoint position = {};
  std::vector<TSPoint> stalls;

  static void Hear(void* payload, TSLogType type, const char* message) {
    auto& self = *static_cast<StallListener*>(payload);
    const std::string_view line = type == TSLogTypeParse ? message : "";
    if (const size_t row = line.find("row:"); line.starts_with("process ") && row != line.npos) {
      const auto number_after = [&](std::string_view label) {
        const size_t at = line.find(label, row);
        return at == line.npos
                   ? 0
                   : static_cast<uint32_t>(std::strtoul(message + at + label.size(), nullptr, 10));
      };
      self.position = {number_after("row:"), number_after("col:")};
    } else if (line.starts_with("resume ")) {
      self.stalls.push_back(self.position);
      if (self.stalls.size() >= self.limit) self.stop.Cancel();
    }
  }
};

}  // namespace

Grammar::Grammar(const TSLanguage* language, Mask mask) : language_(language), mask_(mask) {
  for (uint32_t symbol = 0; symbol < ts_language_symbol_count(language); ++symbol) {
    const uint64_t id = Id(ts_language_symbol_name(language, symbol));
    const bool is_named = ts_language_symbol_type(language, symbol) == TSSymbolTypeRegular;
    types_.push_back(is_named ? id : ~id);
  }
  for (uint32_t field = 1; field <= ts_language_field_count(language); ++field) {
    fields_[Id(ts_language_field_name_for_id(language, field))] = field;
  }
}

StatusOr<Tree> Grammar::Parse(std::string_view text, const Cancellation& stop) const {
  // A parser keeps pools of nodes, which the next parse reuses.
  thread_local Parser parser(ts_parser_new(), ts_parser_delete);
  if (stop.ShouldStop()) return StoppedError(stop);
  ts_parser_set_language(parser.get(), language_);
  if (Tree tree = Run(parser.get(), text, mask_, stop)) return tree;
  // An interrupted parser would try to resume, and a reset does not clear all of that state.
  parser.reset(ts_parser_new());
  return StoppedError(stop);
}

std::vector<TSPoint> Grammar::FindStalls(std::string_view text, size_t limit) const {
  StallListener listener = {.limit = limit};
  const Parser parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), language_);
  ts_parser_set_logger(parser.get(), {.payload = &listener, .log = StallListener::Hear});
  Run(parser.get(), text, mask_, listener.stop);
  return listener.stalls;
}

TSFieldId Grammar::FieldOf(Label name) const {
  const auto found = fields_.find(name.id);
  return found == fields_.end() ? 0 : found->second;
}

Status StoppedError(const Cancellation& stop) {
  return stop.cancelled() ? MakeError(ErrorCode::kCancelled, "parsing was cancelled")
                          : MakeError(ErrorCode::kTimeout, "parsing ran out of time");
}

}  // namespace tandem::syntax
