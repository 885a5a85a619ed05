#include "server/operations/effective_settings.h"

#include <nlohmann/json.hpp>

#include "server/context.h"

namespace tandem {

StatusOr<Json> Handle(Context& context, const EffectiveSettings::Params& /*params*/) {
  const std::shared_ptr<const Settings> settings = context.workspace().current_settings();
  for (const std::string& warning : settings->warnings) context.Warn(warning);
  Settings in_force = *settings;
  if (context.caller().tools == ToolSet::kVscode)
    in_force.edit_policy = settings->vscode_edit_policy;
  return Json{{"root", context.workspace().root().path()},
              {"sources", settings->Files()},
              {"trusted", settings->trusted},
              {"settings", ValuesOf(in_force)}};
}

}  // namespace tandem
