// The settings in force. Only resources show them, so this is no tool.
#pragma once

#include "protocol/api/operation.h"
#include "protocol/json.h"

namespace tandem {

class Context;
struct Settings;

struct EffectiveSettings {
  static constexpr api::Spec kSpec{.name = "settings"};

  struct Params {};
  using Result = Json;
};

// By their dotted names. Language servers' own tables are left out, as they may hold secrets.
// Defined in settings.cc.
Json ValuesOf(const Settings& settings);

StatusOr<Json> Handle(Context& context, const EffectiveSettings::Params& params);

}  // namespace tandem
