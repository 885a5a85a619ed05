// codebone's settings, which stand in for a project's .tandem.toml.
#pragma once

#include <array>
#include <string_view>

#include "server/settings/settings.h"

namespace tandem {

// The first that holds any is read.
inline constexpr std::array<std::string_view, 3> kCodeboneFiles = {
    ".codebonerc.json", "package.json", ".codebone.json"};

// Sets `settings.project_file` if the file `name` holds any.
Status ApplyCodebones(const Root& root, std::string_view name, Settings& settings);

}  // namespace tandem
