#include "index/syntax/grammar.h"

namespace tandem::syntax {
namespace {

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

}  // namespace

Grammar::Grammar(const TSLanguage* language) : language_(language) {
  for (TSSymbol symbol = 0; symbol < ts_language_symbol_count(language); ++symbol) {
    const uint64_t id = Id(ts_language_symbol_name(language, symbol));
    const bool is_named = ts_language_symbol_type(language, symbol) == TSSymbolTypeRegular;
    types_.push_back(is_named ? id : ~id);
  }
  for (TSFieldId field = 1; field <= ts_language_field_count(language); ++field) {
    fields_[Id(ts_language_field_name_for_id(language, field))] = field;
  }
}

StatusOr<Tree> Grammar::Parse(std::string_view text, const Cancellation& stop) const {
  // A parser keeps pools of nodes, which the next parse reuses.
  thread_local std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                             ts_parser_delete);
  if (stop.ShouldStop()) return StoppedError(stop);
  ts_parser_set_language(parser.get(), language_);
  Reading reading = {text, stop};
  Tree tree(ts_parser_parse_with_options(
      parser.get(), nullptr, {.payload = &reading, .read = Read, .encoding = TSInputEncodingUTF8},
      {.payload = &reading, .progress_callback = ShouldStop}));
  if (tree) return tree;
  // An interrupted parser would try to resume, and a reset does not clear all of that state.
  parser.reset(ts_parser_new());
  return StoppedError(stop);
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
