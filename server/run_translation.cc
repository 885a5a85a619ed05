#include "server/run_translation.h"

#include "protocol/api/catalogue.h"
#include "protocol/compat/translation.h"
#include "server/context.h"
#include "server/run_tool.h"

namespace tandem {
namespace {

// The calls that have ended, in order.
struct Transcript {
  std::vector<StatusOr<api::Reply>> replies;
  // Something may have been changed since, so they would not be answered alike again.
  bool is_binding = false;
};

class Parts final : public compat::Backend {
 public:
  Parts(Context& whole, const api::Form& form, const Json& arguments)
      : whole_(whole),
        form_(form),
        arguments_(arguments),
        transcript_(whole.Kept<Transcript>("translation")) {
    if (!transcript_.is_binding) transcript_.replies.clear();
  }

  StatusOr<api::Reply> Ask(std::string_view tool, const Json& arguments) override {
    RETURN_IF_ERROR(suspension_);
    if (next_ == transcript_.replies.size()) {
      StatusOr<api::Reply> reply = Run(tool, arguments);
      if (whole_.is_waiting() || whole_.is_asking() || whole_.wants_network()) {
        suspension_ = Error(ErrorCode::kUnavailable, "this is still waiting");
        return suspension_;
      }
      transcript_.replies.push_back(std::move(reply));
    }
    return transcript_.replies[next_++];
  }

  const std::string& root() const override { return whole_.workspace().root().path(); }
  const Json& arguments() const override { return arguments_; }
  const std::vector<std::string>& warnings() const override { return form_.warnings; }

  StatusOr<api::Reply> Conclude(StatusOr<api::Reply> reply) const {
    RETURN_IF_ERROR(suspension_);
    // Only a success waits for the index, and it is not sent.
    if (whole_.wants_index() && !transcript_.is_binding) return api::Reply();
    for (const StatusOr<api::Reply>& part : transcript_.replies) {
      if (!reply.ok() || !part.ok()) continue;
      if (part->transaction) reply->transaction = part->transaction;
      if (part->exit_status) reply->exit_status = part->exit_status;
    }
    return reply;
  }

 private:
  StatusOr<api::Reply> Run(std::string_view tool, const Json& arguments) {
    ASSIGN_OR_RETURN(const api::Operation* operation, api::FindOperation(tool));
    const api::Spec& spec = operation->spec;
    const bool reads = spec.permission == api::Permission::kRead;
    if (compat::AsTranslation(*operation) != nullptr ||
        (!reads && spec.permission != whole_.spec().permission) ||
        (spec.lane == api::Lane::kEdit && whole_.spec().lane != api::Lane::kEdit)) {
      return Error(ErrorCode::kInvalidInput, "{} cannot be a part of {}", spec.name,
                   whole_.spec().name);
    }
    const std::unique_ptr<api::Form> form = operation->make_form();
    RETURN_IF_ERROR(form->Fill(arguments));
    StatusOr<api::Reply> reply = whole_.RunPart(
        spec, form->options, [&](Context& part) { return RunTool(*operation, *form, part); });
    if (!reads && !whole_.is_asking()) transcript_.is_binding = true;
    return reply;
  }

  Context& whole_;
  const api::Form& form_;
  const Json& arguments_;
  Transcript& transcript_;
  size_t next_ = 0;
  Status suspension_;
};

}  // namespace

StatusOr<api::Reply> RunTranslation(const compat::Translation& translation, const api::Form& form,
                                    const Json& arguments, Context& context) {
  Parts parts(context, form, arguments);
  return parts.Conclude(translation.run(parts, form));
}

}  // namespace tandem
