// codebone's tools. docs/migration.md says where they differ from the originals.
#pragma once

#include "protocol/compat/translation.h"

namespace tandem::compat::codebone {

Translation MapTool();
Translation SkeletonTool();
Translation SymbolsTool();
Translation ReadTool();
Translation ContextTool();
Translation ImpactTool();
Translation BatchTool();
Translation IndexTool();
Translation DoctorTool();

}  // namespace tandem::compat::codebone
