#include "index/model/parser.h"

#include "index/binding/bind.h"
#include "index/model/syntax_memory.h"
#include "protocol/base/hash.h"
#include "protocol/base/strings.h"

namespace tandem {

Parser::Parser(ParseLimits limits)
    : limits_(limits), syntax_memory_(std::make_shared<SyntaxMemory>()) {}

void Parser::Shrink() {
  outlines_.ShrinkTo(4 << 20);
  trees_.ShrinkTo(4 << 20);
  bindings_.ShrinkTo(16 << 20);
}

Status Parser::CheckParsable(const Document& document) const {
  if (document.language() == Language::kNone) {
    return Error(ErrorCode::kUnsupportedFormat,
                 "{} is not in a language that tandem parses; use read to see its text",
                 document.path());
  }
  if (document.text().size() > limits_.max_file_bytes) {
    return Error(ErrorCode::kLimitExceeded,
                 "{} is {}, over the {} that is parsed (the setting index.maxFileBytes); it can "
                 "still be read by lines",
                 document.path(), FormatSize(document.text().size()),
                 FormatSize(limits_.max_file_bytes));
  }
  return OkStatus();
}

Status Parser::Explain(const Status& failure, const Document& document,
                       const Cancellation& stop) const {
  if (stop.ShouldStop()) return failure;
  return Error(ErrorCode::kTimeout,
               "parsing {} takes over {} ms (the setting index.parseTimeoutMs)", document.path(),
               limits_.timeout.count());
}

StatusOr<OutlinePtr> Parser::OutlineOf(const Document& document, const Cancellation& stop) {
  RETURN_IF_ERROR(CheckParsable(document));
  if (OutlinePtr recent = outlines_.Find(document.key())) return recent;
  StatusOr<Outline> extracted =
      ExtractOutline(document.language(), document.text(), stop.WithinWork(limits_.timeout));
  if (!extracted.ok()) return Explain(extracted.status(), document, stop);
  auto outline = std::make_shared<const Outline>(*std::move(extracted));
  outlines_.Insert(document.key(), outline,
                   256 + outline->definitions.capacity() * sizeof(Definition) +
                       outline->imports.capacity() * sizeof(Import));
  return outline;
}

StatusOr<SyntaxTreePtr> Parser::TreeOf(const Document& document, const Cancellation& stop) {
  RETURN_IF_ERROR(CheckParsable(document));
  if (SyntaxTreePtr recent = trees_.Find(document.key())) return recent;
  StatusOr<SyntaxTreePtr> tree =
      SyntaxTree::Parse(document.language(), document.text(), stop.WithinWork(limits_.timeout));
  if (!tree.ok()) return Explain(tree.status(), document, stop);
  trees_.Insert(document.key(), *tree, (*tree)->memory_bytes());
  return tree;
}

StatusOr<binding::BindingsPtr> Parser::BindingsOf(const Document& document,
                                                  std::span<const ByteRange> skipped_bodies,
                                                  const Cancellation& stop) {
  RETURN_IF_ERROR(CheckParsable(document));
  const uint64_t key = StableHash(
      {reinterpret_cast<const char*>(skipped_bodies.data()), skipped_bodies.size_bytes()},
      document.key());
  if (binding::BindingsPtr recent = bindings_.Find(key)) return recent;
  StatusOr<binding::BindingsPtr> bindings = binding::Bind(
      document.language(), document.text(), skipped_bodies, stop.WithinWork(limits_.timeout));
  if (!bindings.ok()) return Explain(bindings.status(), document, stop);
  bindings_.Insert(key, *bindings, (*bindings)->memory_bytes());
  return bindings;
}

}  // namespace tandem
