#include "index/model/revision.h"

namespace tandem {

Revision::~Revision() {
  // Unlinked in a loop, since a long chain would overflow the stack.
  while (next_ != nullptr && next_.use_count() == 1) {
    std::shared_ptr<Revision> rest;
    {
      const std::lock_guard lock(next_->mutex_);
      rest = std::move(next_->next_);
    }
    next_ = std::move(rest);
  }
}

std::shared_ptr<Revision> Revision::Supersede(Images before) {
  const std::lock_guard lock(mutex_);
  before_ = std::move(before);
  return next_ = std::make_shared<Revision>();
}

const Revision* Revision::Next() const {
  const std::lock_guard lock(mutex_);
  return next_.get();
}

const std::optional<std::string>* Revision::Replaced(std::string_view path) const {
  for (const Revision* revision = this; const Revision* next = revision->Next(); revision = next) {
    const auto found = revision->before_.find(std::string(path));
    if (found != revision->before_.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace tandem
