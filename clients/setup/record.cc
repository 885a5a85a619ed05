#include "clients/setup/record.h"

#include <nlohmann/json.hpp>

namespace tandem::setup {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Addition, new_parents, new_top, tail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Written, entry, keys, addition, made_file, no_shell)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, files, made_folders)

constexpr int kVersion = 1;

StatusOr<Record> Record::Parse(const editing::Image& bytes) {
  try {
    const nlohmann::json stored = nlohmann::json::parse(bytes.value_or(""));
    if (stored.at("version").get<int>() <= kVersion) return stored.get<Record>();
    return Error(ErrorCode::kUnsupportedFormat, "a later tandem wrote it; use that one");
  } catch (const nlohmann::json::exception&) {
    return Record();
  }
}

editing::Image Record::Bytes() const {
  if (files.empty()) return std::nullopt;
  nlohmann::json stored = *this;
  stored["version"] = kVersion;
  return stored.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace tandem::setup
