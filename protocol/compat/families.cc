#include "protocol/compat/families.h"

#include <algorithm>
#include <array>

#include "protocol/api/catalogue.h"
#include "protocol/base/strings.h"
#include "protocol/compat/translation.h"

namespace tandem::compat {
namespace {

struct Member {
  bool IsIn(ToolSet set) const { return set == own_set || set == ToolSet::kAll; }

  ToolSet own_set;
  const Family& family;
};

std::array<Member, 2> Families() {
  return {{{ToolSet::kCodebone, CodeboneFamily()}, {ToolSet::kVscode, VscodeFamily()}}};
}

bool IsNative(std::string_view name) {
  return std::ranges::any_of(api::Catalogue(),
                             [&](const api::Operation& own) { return own.spec.name == name; });
}

}  // namespace

std::vector<const api::Operation*> Translations(ToolSet set) {
  std::vector<const api::Operation*> tools;
  for (const Member& member : Families()) {
    for (const Translation& tool : member.family.tools) {
      if (member.IsIn(set) || !IsNative(tool.spec.name)) tools.push_back(&tool);
    }
  }
  return tools;
}

const Translation* AsTranslation(const api::Operation& operation) {
  for (const Member& member : Families()) {
    for (const Translation& tool : member.family.tools) {
      if (&tool == &operation) return &tool;
    }
  }
  return nullptr;
}

std::vector<const api::Operation*> ListedTools(ToolSet set, api::Rights rights) {
  std::vector<const api::Operation*> tools;
  if (set == ToolSet::kNative || set == ToolSet::kAll) {
    for (const api::Operation& operation : api::Catalogue()) tools.push_back(&operation);
  }
  for (const Member& member : Families()) {
    for (const Translation& tool : member.family.tools) {
      if (member.IsIn(set) && (set != ToolSet::kAll || !IsNative(tool.spec.name)))
        tools.push_back(&tool);
    }
  }
  std::erase_if(tools, [&](const api::Operation* tool) {
    return !tool->spec.listed || !rights.Allow(tool->spec.permission);
  });
  return tools;
}

std::optional<api::Reply> OwnFailure(std::string_view name, const Status& failure) {
  for (const Member& member : Families()) {
    if (member.family.fail == nullptr || !name.starts_with(member.family.prefix)) continue;
    if (CodeOf(failure) != ErrorCode::kUnknownTool) return member.family.fail(failure);
    return member.family.fail(
        Error(ErrorCode::kUnknownTool, "Unknown tool: {}", EscapeControls(Abbreviate(name, 100))));
  }
  return std::nullopt;
}

}  // namespace tandem::compat
