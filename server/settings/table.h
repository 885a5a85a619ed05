// What the parts of the settings' reader share.
#pragma once

#include <toml++/toml.h>

#include <span>
#include <string>
#include <vector>

#include "clients/language/config.h"
#include "protocol/base/status.h"
#include "protocol/base/strings.h"

namespace tandem {

// A project comes from anyone, so it may not shorten the user's history, tune their daemon or have
// text sent anywhere. Until it is trusted, it may neither name a program nor loosen a policy.
enum class Owner { kUser, kTrustedProject, kProject };

// One key of a file of settings, with its value.
struct Entry {
  std::string place() const { return fmt::format("{}:{}", file, node.source().begin.line); }

  Status MustBe(std::string_view expected) const {
    return Error(ErrorCode::kConfigInvalid, "{}: {} must be {}", place(), name, expected);
  }

  // Warns if it is not.
  bool IsAllowed(Owner lowest) const {
    if (owner <= lowest) return true;
    warnings.push_back(fmt::format("{}: {} is ignored{}", place(), Abbreviate(name, 100),
                                   lowest == Owner::kUser
                                       ? ", since only your own settings may set it"
                                       : " until `tandem trust`"));
    return false;
  }

  void WarnUnknown(std::span<const std::string_view> known) const {
    const std::optional<std::string_view> nearest = Nearest(name, known);
    warnings.push_back(fmt::format("{}: {} is not a setting{}", place(), Abbreviate(name, 100),
                                   nearest ? fmt::format("; did you mean {}?", *nearest) : ""));
  }

  // Reads a list of strings, none of them empty.
  Status ReadList(std::vector<std::string>& list) const {
    list.clear();
    const toml::array* array = node.as_array();
    for (size_t i = 0; array != nullptr && i < array->size(); ++i)
      list.push_back((*array)[i].value_exact<std::string>().value_or(""));
    return list.empty() || std::ranges::count(list, "") > 0 ? MustBe("a list of strings")
                                                            : OkStatus();
  }

  const toml::node& node;
  // With dots: "approval.edits".
  std::string name;
  const std::string& file;
  Owner owner;
  std::vector<std::string>& warnings;
};

// `entry` is the one named `key` in the table `languageServers`.
Status ApplyToLanguageServers(std::string_view key, const Entry& entry, language::Config& config);

}  // namespace tandem
