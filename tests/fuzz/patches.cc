// A file, a line of `=====`, and then a patch to it.
#include "editing/patch.h"
#include "editing/plan.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {

void Fuzz(std::string_view input) {
  const editing::Image before(TakeUntil(input, "=====\n"));
  const auto sections = editing::ParsePatch(input, "f");
  if (!sections.ok()) {
    REQUIRE(CodeOf(sections.status()) != ErrorCode::kInternal);
    return;
  }
  REQUIRE(!sections->empty());
  for (const editing::Section& section : *sections) REQUIRE(!section.path.empty());

  const auto read = [&](const std::string& path) { return path == "f" ? before : std::nullopt; };
  const StatusOr<editing::Plan> plan = editing::PlanEdit(*sections, read);
  if (!plan.ok()) {
    REQUIRE(CodeOf(plan.status()) != ErrorCode::kInternal);
    return;
  }
  REQUIRE(plan->sections.size() == sections->size());
  for (const editing::FileChange& file : plan->changes.files)
    REQUIRE(file.before == read(file.path));
}

}  // namespace tandem
