#include "server/run_tool.h"

#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/perform.h"

namespace tandem {
namespace {

using ToolRunner = StatusOr<api::Reply> (*)(Context&, const api::Form&);

template <class Op>
StatusOr<api::Reply> Run(Context& context, const api::Form& form) {
  for (const std::string& warning : form.warnings) context.Warn(warning);
  ASSIGN_OR_RETURN(auto result, Perform(context, static_cast<const api::FormOf<Op>&>(form).params));
  return api::MakeReply<typename Op::Result>({std::move(result), context.Conclude()},
                                             context.spec(), context.format(), context.budget());
}

template <class... Ops>
ToolRunner RunnerOf(const api::Operation& operation, api::OperationList<Ops...> /*list*/) {
  constexpr ToolRunner kRunners[] = {&Run<Ops>...};
  return kRunners[&operation - api::Catalogue().data()];
}

}  // namespace

StatusOr<api::Reply> RunTool(const api::Operation& operation, const api::Form& form,
                             Context& context) {
  return RunnerOf(operation, api::AllOperations())(context, form);
}

}  // namespace tandem
