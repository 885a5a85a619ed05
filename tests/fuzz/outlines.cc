// A file's name on the first line, which tells the language, and then its text.
#include "index/store/outline_codec.h"
#include "index/syntax/landmarks.h"
#include "index/syntax/syntax_tree.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

bool Encloses(ByteRange outer, ByteRange inner) {
  return outer.begin <= inner.begin && inner.begin <= inner.end && inner.end <= outer.end;
}

void CheckWellFormed(const Outline& outline, ByteRange all) {
  uint32_t last_begin = 0;
  int32_t index = 0;
  for (const Definition& d : outline.definitions) {
    for (const ByteRange range : {d.owner, d.extent, d.doc, d.parameters, d.type})
      REQUIRE(Encloses(all, range));
    REQUIRE(!d.name.empty() && Encloses(d.extent, d.name));
    REQUIRE(Encloses(d.extent, d.signature));
    REQUIRE(last_begin <= d.extent.begin && d.parent < index);
    last_begin = d.extent.begin;
    ++index;
  }
  for (const Import& i : outline.imports) {
    for (const ByteRange range : {i.extent, i.source, i.name, i.alias})
      REQUIRE(Encloses(all, range));
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  const Language language = LanguageOfPath(TakeLine(input));
  if (language == Language::kNone) return;
  const ByteRange all = {0, static_cast<uint32_t>(input.size())};
  const Cancellation stop = Cancellation().WithinWork(std::chrono::seconds(2));

  const StatusOr<Outline> outline = ExtractOutline(language, input, stop);
  if (!outline.ok()) return;
  CheckWellFormed(*outline, all);
  REQUIRE(DecodeOutline(EncodeOutline(*outline)) == *outline);
  for (const Landmark& landmark : FindLandmarks(language, input, *outline))
    REQUIRE(Encloses(all, landmark.place) && Encloses(all, landmark.extent));

  const auto tree = SyntaxTree::Parse(language, input, stop);
  if (!tree.ok()) return;
  for (const SyntaxError& error : (*tree)->Errors(input))
    REQUIRE(Encloses(all, error.range) && !error.message.empty());
}

}  // namespace tandem
