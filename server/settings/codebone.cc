#include "server/settings/codebone.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clients/trust.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "protocol/json.h"

namespace tandem {
namespace {

constexpr size_t kMostUnknownKeys = 10;

struct Key {
  std::string_view name;
  // Null for one that has no effect here.
  std::vector<std::string> ProjectPatterns::*list = nullptr;
};

constexpr auto kKeys = std::to_array<Key>({
    {"ignore", &ProjectPatterns::ignore},
    {"exclude", &ProjectPatterns::ignore},
    {"include", &ProjectPatterns::include},
    {"entrypoints", &ProjectPatterns::entry_points},
    {"testPatterns", &ProjectPatterns::tests},
    {"$schema"},
    {"schemaVersion"},
    {"defaultBudget"},
    {"maxBudget"},
    {"batchBudget"},
    {"budgets"},
    {"maxFiles"},
    {"maxFileBytes"},
    {"timeoutMs"},
    {"cache"},
    {"languages"},
    {"security"},
});

StatusOr<std::string> ReadText(const std::string& path) {
  ASSIGN_OR_RETURN(FileBytes file, ReadFile(path, kMaxSettingsBytes));
  std::optional<DecodedText> decoded = Decode(std::move(file.bytes));
  if (!decoded) return Error(ErrorCode::kConfigInvalid, "{} is not a text file", path);
  return std::move(decoded->text);
}

Status Apply(const Json& object, const std::string& path, std::string_view prefix,
             Settings& settings) {
  if (!object.is_object()) {
    return Error(ErrorCode::kConfigInvalid, "{}: codebone's settings must be a JSON object", path);
  }
  std::vector<std::string_view> names;
  names.reserve(kKeys.size());
  for (const Key& key : kKeys) names.push_back(key.name);
  size_t unknown = 0;
  for (const auto& [name, value] : object.items()) {
    const auto* key = std::ranges::find(kKeys, name, &Key::name);
    if (key == kKeys.end() && ++unknown <= kMostUnknownKeys) {
      const std::optional<std::string_view> nearest = Nearest(name, names);
      settings.warnings.push_back(fmt::format(
          "{}: {}{} is not a setting{}", path, prefix, EscapeControls(Abbreviate(name, 100)),
          nearest ? fmt::format("; did you mean {}?", *nearest) : ""));
    }
    if (key == kKeys.end() || key->list == nullptr) continue;
    if (!value.is_array() ||
        !std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string))) {
      return Error(ErrorCode::kConfigInvalid, "{}: {}{} must be a list of strings", path, prefix,
                   name);
    }
    for (const Json& pattern : value) (settings.patterns.*key->list).push_back(pattern);
  }
  return OkStatus();
}

}  // namespace

Status ApplyCodebones(const Root& root, std::string_view name, Settings& settings) {
  const std::string path = root.Absolute(name);
  const bool is_package = name == "package.json";
  const StatusOr<std::string> text = ReadText(path);
  // Whatever is wrong with a package that does not mention codebone is no matter of tandem's.
  if (is_package && (!text.ok() || text->find("\"codebone\"") == std::string::npos))
    return OkStatus();
  if (!text.ok()) return MakeError(ErrorCode::kConfigInvalid, MessageOf(text.status()));
  const StatusOr<Json> json = ParseJson(*text);
  if (!json.ok()) {
    const std::string problem = fmt::format("{}: {}", path, MessageOf(json.status()));
    if (!is_package) return MakeError(ErrorCode::kConfigInvalid, problem);
    // It may name codebone only as a dependency, and an agent may have come to mend it.
    settings.warnings.push_back(problem);
    return OkStatus();
  }
  if (is_package && Member(*json, "codebone").is_null()) return OkStatus();
  settings.project_file = name;
  return is_package ? Apply(Member(*json, "codebone"), path, "codebone.", settings)
                    : Apply(*json, path, "", settings);
}

}  // namespace tandem
