#include "protocol/compat/codebone/envelope.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat {

const Family& CodeboneFamily() {
  static const Family kFamily{
      .tools = {codebone::MapTool(), codebone::SkeletonTool(), codebone::SymbolsTool(),
                codebone::ReadTool(), codebone::ContextTool(), codebone::ImpactTool(),
                codebone::BatchTool(), codebone::IndexTool(), codebone::DoctorTool()},
      .fail = &codebone::Fail,
      .prefix = codebone::kPrefix};
  return kFamily;
}

}  // namespace tandem::compat
