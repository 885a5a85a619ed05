#include "index/rank/roles.h"

#include <algorithm>

#include "index/rank/goal.h"
#include "index/roles/standing.h"
#include "index/roles/test_files.h"
#include "index/store/terms.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::rank {
namespace {

bool LiesIn(std::string_view path, std::initializer_list<std::string_view> names) {
  for (std::string_view folder = ParentOf(path); !folder.empty(); folder = ParentOf(folder)) {
    if (IsOneOf(ToLower(NameOfFile(folder)), names)) return true;
  }
  return false;
}

std::string_view LayerOfWord(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  if (IsOneOf(word, {"api", "route", "router", "handler", "controller", "endpoint", "view", "rpc",
                     "grpc", "graphql", "middleware", "cli", "cmd", "command"})) {
    return "api";
  }
  if (IsOneOf(word, {"service", "usecase", "domain", "manager"})) return "services";
  if (IsOneOf(word,
              {"db", "dao", "database", "model", "repository", "repositorie", "store", "storage",
               "schema", "sql", "entity", "entitie", "migration", "persistence"})) {
    return "persistence";
  }
  if (IsOneOf(word, {"background", "job", "worker", "task", "cron", "scheduler", "consumer"})) {
    return "background";
  }
  if (IsOneOf(word, {"integration", "client", "gateway", "webhook", "connector"})) {
    return "integrations";
  }
  return {};
}

}  // namespace

bool IsMock(std::string_view path) {
  return LiesIn(path, {"mock", "mocks", "__mocks__", "fixture", "fixtures", "fake", "fakes"});
}

bool IsConfig(std::string_view path) { return LiesIn(path, {"config", "configs", "settings"}); }

bool IsMigration(std::string_view path) {
  return LiesIn(path, {"migration", "migrations", "alembic"});
}

bool IsSideline(std::string_view path) {
  return StandingOf("", path) != Standing::kProduct || IsMock(path) || IsMigration(path);
}

std::string_view LayerOf(std::string_view path) {
  if (IsTestPath(path)) return "tests";
  std::string_view layer = "core";
  const std::string words = JoinPath(ParentOf(path), StemOf(path));
  ForEachTerm(words, [&](std::string_view term) {
    for (const std::string& part : PartsOf(term)) {
      if (!LayerOfWord(part).empty()) layer = LayerOfWord(part);
    }
  });
  return layer;
}

}  // namespace tandem::rank
