#include "server/settings/settings.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <variant>

#include "clients/trust.h"
#include "protocol/base/encoding.h"
#include "protocol/base/ownership.h"
#include "protocol/base/strings.h"
#include "server/operations/effective_settings.h"
#include "server/settings/codebone.h"
#include "server/settings/table.h"

namespace tandem {
namespace {

struct Integer {
  int64_t Settings::*value;
  int64_t least;
  int64_t most;
};

struct Key {
  std::string_view name;
  Owner lowest_owner;
  std::variant<Integer, bool Settings::*, std::string Settings::*, LogLevel Settings::*,
               std::vector<std::string> ProjectPatterns::*, Policy Settings::*>
      slot;
};

constexpr auto kKeys = std::to_array<Key>({
    {"index.maxFileBytes", Owner::kProject, Integer{&Settings::max_file_bytes, 1, 64 << 20}},
    {"index.parseTimeoutMs", Owner::kProject, Integer{&Settings::parse_timeout_ms, 1, 600'000}},
    {"index.poll", Owner::kProject, &Settings::poll},
    {"index.ignore", Owner::kProject, &ProjectPatterns::ignore},
    {"index.include", Owner::kProject, &ProjectPatterns::include},
    {"project.entryPoints", Owner::kProject, &ProjectPatterns::entry_points},
    {"project.testPatterns", Owner::kProject, &ProjectPatterns::tests},
    {"index.threads", Owner::kUser, Integer{&Settings::index_threads, 0, 256}},
    {"daemon.idleSeconds", Owner::kUser, Integer{&Settings::idle_seconds, 1, 1'000'000'000}},
    {"daemon.logLevel", Owner::kUser, &Settings::log_level},
    {"approval.edits", Owner::kProject, &Settings::edit_policy},
    {"approval.editTimeoutSeconds", Owner::kUser,
     Integer{&Settings::edit_timeout_seconds, 1, 86'400}},
    {"approval.shell", Owner::kProject, &Settings::shell_policy},
    {"approval.shellTimeoutSeconds", Owner::kUser,
     Integer{&Settings::shell_timeout_seconds, 1, 86'400}},
    {"shell.program", Owner::kTrustedProject, &Settings::shell_program},
    {"shell.max", Owner::kUser, Integer{&Settings::shell_max, 1, 256}},
    {"shell.idleSeconds", Owner::kUser, Integer{&Settings::shell_idle_seconds, 1, 1'000'000}},
    {"history.maxDays", Owner::kUser, Integer{&Settings::history_max_days, 1, 36'500}},
    {"history.maxBytes", Owner::kUser, Integer{&Settings::history_max_bytes, 1, int64_t{1} << 50}},
    {"languageServers.editWaitMs", Owner::kProject, Integer{&Settings::edit_wait_ms, 0, 600'000}},
    {"tokens.useApi", Owner::kUser, &Settings::tokens_by_api},
    {"tokens.model", Owner::kUser, &Settings::tokens_model},
    {"tokens.apiKeyFile", Owner::kUser, &Settings::tokens_key_file},
    {"tokens.timeoutMs", Owner::kUser, Integer{&Settings::tokens_timeout_ms, 1, 600'000}},
});

// Each returns what the value should have been, or nothing if it is right.
struct Assign {
  std::optional<std::string> operator()(const Integer& integer) const {
    const int64_t value = node.value_exact<int64_t>().value_or(INT64_MIN);
    if (value < integer.least || value > integer.most) {
      return fmt::format("a whole number from {} to {}", integer.least, integer.most);
    }
    settings.*integer.value = value;
    return std::nullopt;
  }

  std::optional<std::string> operator()(bool Settings::*flag) const {
    if (!node.is_boolean()) return "true or false";
    settings.*flag = node.value_or(false);
    return std::nullopt;
  }

  std::optional<std::string> operator()(std::string Settings::*text) const {
    settings.*text = node.value_or(std::string());
    if ((settings.*text).empty()) return "a string that is not empty";
    return std::nullopt;
  }

  // A project's patterns add to the user's.
  std::optional<std::string> operator()(std::vector<std::string> ProjectPatterns::*list) const {
    if (!node.is_array()) return "a list of strings";
    for (const toml::node& item : *node.as_array()) {
      if (!item.is_string()) return "a list of strings";
      (settings.patterns.*list).push_back(item.value_or(std::string()));
    }
    return std::nullopt;
  }

  std::optional<std::string> operator()(LogLevel Settings::*level) const {
    const auto* name =
        std::find(kLogLevelNames.begin(), kLogLevelNames.end(), node.value_or(std::string()));
    if (name == kLogLevelNames.end()) return R"("debug", "info", "warning" or "error")";
    settings.*level = static_cast<LogLevel>(name - kLogLevelNames.begin());
    return std::nullopt;
  }

  std::optional<std::string> operator()(Policy Settings::*policy) const {
    const std::optional<Policy> named = PolicyNamed(node.value_or(std::string()));
    const bool is_shells = policy == &Settings::shell_policy;
    if (!named || (named == Policy::kDestructive && !is_shells))
      return is_shells ? R"("auto", "destructive", "ask" or "deny")" : R"("auto", "ask" or "deny")";
    // A project, which is read second, can tighten the user's policy; loosen it only if trusted.
    settings.*policy = owner == Owner::kProject ? std::max(settings.*policy, *named) : *named;
    if (policy == &Settings::edit_policy) return (*this)(&Settings::vscode_edit_policy);
    return std::nullopt;
  }

  const toml::node& node;
  Settings& settings;
  Owner owner;
};

struct Show {
  Json operator()(const Integer& integer) const { return settings.*integer.value; }
  Json operator()(LogLevel Settings::*level) const {
    return kLogLevelNames[static_cast<size_t>(settings.*level)];
  }
  Json operator()(Policy Settings::*policy) const {
    constexpr std::string_view kNames[] = {"auto", "destructive", "ask", "deny"};
    return kNames[static_cast<size_t>(settings.*policy)];
  }
  Json operator()(std::vector<std::string> ProjectPatterns::*list) const {
    return settings.patterns.*list;
  }
  template <class Value>
  Json operator()(Value Settings::*value) const {
    return settings.*value;
  }

  const Settings& settings;
};

Status Apply(const toml::table& table, const std::string& prefix, const std::string& file,
             Owner owner, Settings& settings) {
  for (const auto& [part, node] : table) {
    const std::string name = prefix + std::string(part.str());
    const Entry entry{node, name, file, owner, settings.warnings};
    const auto* key =
        std::find_if(kKeys.begin(), kKeys.end(), [&](auto& k) { return k.name == name; });
    if (name == "patches") {
      // `tandem patch` and the launcher read these.
      entry.IsAllowed(Owner::kUser);
    } else if (key == kKeys.end() && prefix == "languageServers.") {
      RETURN_IF_ERROR(ApplyToLanguageServers(part.str(), entry, settings.language_servers));
    } else if (key == kKeys.end() && node.is_table() && prefix.empty()) {
      RETURN_IF_ERROR(Apply(*node.as_table(), name + '.', file, owner, settings));
    } else if (key == kKeys.end()) {
      std::vector<std::string_view> names;
      names.reserve(kKeys.size());
      for (const Key& known : kKeys) names.push_back(known.name);
      entry.WarnUnknown(names);
    } else if (entry.IsAllowed(key->lowest_owner)) {
      if (const std::optional<std::string> expected =
              std::visit(Assign{node, settings, owner}, key->slot))
        return entry.MustBe(*expected);
    }
  }
  return OkStatus();
}

std::optional<FileStamp> StampAt(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return std::nullopt;
  return StampOf(info);
}

bool HasChanged(const Settings::Source& source) { return StampAt(source.path) != source.stamp; }

// Empty if there is no such file.
StatusOr<std::string> ReadSource(const std::string& path, Settings& settings) {
  settings.sources.push_back({path, StampAt(path)});
  if (!settings.sources.back().stamp) return "";
  StatusOr<FileBytes> file = ReadFile(path, kMaxSettingsBytes);
  if (!file.ok()) return MakeError(ErrorCode::kConfigInvalid, MessageOf(file.status()));
  return std::move(file->bytes);
}

Status ApplyFile(const std::string& path, std::string bytes, Owner owner, Settings& settings) {
  const std::optional<DecodedText> decoded = Decode(std::move(bytes));
  if (!decoded) return Error(ErrorCode::kConfigInvalid, "{} is not a text file", path);
  try {
    return Apply(toml::parse(decoded->text), "", path, owner, settings);
  } catch (const toml::parse_error& error) {
    return Error(ErrorCode::kConfigInvalid, "{}:{}: {}", path, error.source().begin.line,
                 error.description());
  }
}

}  // namespace

StatusOr<Settings> Settings::Load(const UserLocations& user, const Root& root) {
  Settings settings;
  RETURN_IF_ERROR(CheckNotPlanted(user.settings));
  ASSIGN_OR_RETURN(std::string own, ReadSource(user.settings, settings));
  RETURN_IF_ERROR(ApplyFile(user.settings, std::move(own), Owner::kUser, settings));

  const std::string path = root.Absolute(kProjectSettings);
  ASSIGN_OR_RETURN(std::string projects, ReadSource(path, settings));
  const Trust trust(user, root);
  settings.trust = {trust.RecordOf(projects), StampAt(trust.RecordOf(projects))};
  settings.language_servers.trusted = settings.trusted = trust.Covers(projects);
  RETURN_IF_ERROR(ApplyFile(path, std::move(projects),
                            settings.trusted ? Owner::kTrustedProject : Owner::kProject, settings));
  if (settings.sources.back().stamp) settings.project_file = kProjectSettings;
  for (const std::string_view name : kCodeboneFiles) {
    if (!settings.project_file.empty()) break;
    const std::string file = root.Absolute(name);
    settings.codebone_sources.push_back({file, StampAt(file)});
    if (settings.codebone_sources.back().stamp)
      RETURN_IF_ERROR(ApplyCodebones(root, name, settings));
  }
  return settings;
}

bool Settings::HaveCodebonesChanged() const {
  return std::ranges::any_of(codebone_sources, HasChanged);
}

std::vector<std::string> Settings::Files() const {
  std::vector<std::string> files;
  for (const Source& source : sources) {
    if (source.stamp) files.push_back(source.path);
  }
  if (!codebone_sources.empty() && !project_file.empty())
    files.push_back(codebone_sources.back().path);
  return files;
}

bool Settings::HasTrustChanged() const { return StampAt(trust.path) != trust.stamp; }

bool Settings::IsOutdated() const { return std::ranges::any_of(sources, HasChanged); }

Json ValuesOf(const Settings& settings) {
  Json values = {{"languageServers.enabled", settings.language_servers.enabled}};
  for (const Key& key : kKeys) values[key.name] = std::visit(Show{settings}, key.slot);
  return values;
}

}  // namespace tandem
