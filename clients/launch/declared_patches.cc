#include "clients/launch/declared_patches.h"

#include <toml++/toml.h>

#include "protocol/base/encoding.h"
#include "protocol/base/ownership.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::launch {
namespace {

constexpr std::string_view kInExtension = "extension:";
constexpr std::string_view kKeys[] = {"name",   "file",       "enabled", "anchor",  "replace",
                                      "append", "appendFile", "comment", "oldForms"};

Status Wrong(std::string_view message) { return MakeError(ErrorCode::kConfigInvalid, message); }

std::optional<std::string> TextAt(const toml::table& table, std::string_view key) {
  return table[key].value_exact<std::string>();
}

// Absolute, from the home folder, or beside the settings.
std::string Located(const UserLocations& user, const std::string& path) {
  if (path.starts_with('/')) return path;
  return path.starts_with("~/") ? JoinPath(user.home, path.substr(2))
                                : JoinPath(ParentOf(user.settings), path);
}

StatusOr<editing::CommentSyntax> CommentIn(const toml::table& table, std::string_view file) {
  const auto node = table["comment"];
  if (const auto known = node ? std::nullopt : editing::CommentSyntax::Of(file)) return *known;
  if (!node)
    return Wrong(
        R"(a marker needs a comment, and this file's name does not tell which; set comment = "#" or ["/*", "*/"])");
  editing::CommentSyntax comment{node.value_or(node[0].value_or(std::string())),
                                 node[1].value_or(std::string())};
  if (comment.open.empty()) return Wrong(R"(comment must be such as "#" or ["/*", "*/"])");
  return comment;
}

StatusOr<editing::Feature> FeatureIn(const toml::table& table, const UserLocations& user,
                                     const std::string& name, std::string_view file) {
  ASSIGN_OR_RETURN(const editing::CommentSyntax comment, CommentIn(table, file));
  const auto anchor = TextAt(table, "anchor");
  const auto replacement = TextAt(table, "replace");
  const auto payload = TextAt(table, "append");
  const auto payload_file = TextAt(table, "appendFile");
  if (anchor.has_value() != replacement.has_value() ||
      anchor.has_value() + payload.has_value() + payload_file.has_value() != 1)
    return Wrong("a patch needs either anchor and replace, or append, or appendFile, as strings");
  if (anchor) return editing::InPlaceFeature(name, *anchor, *replacement, comment);

  const StatusOr<std::string> text = payload ? *payload : ReadPayload(Located(user, *payload_file));
  editing::Feature block =
      editing::BlockFeature(name, comment.Around(fmt::format("tandem:{}:begin", name)),
                            comment.Around(fmt::format("tandem:{}:end", name)), text.value_or(""));
  // It can still be undone.
  if (!text.ok())
    block.apply = [failure = text.status()](std::string& /*text*/) { return failure; };
  return block;
}

StatusOr<DeclaredPatch> PatchIn(const toml::table& table, const UserLocations& user) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(kKeys, key.str()) > 0) continue;
    const std::optional<std::string_view> nearest = Nearest(key.str(), kKeys);
    return Wrong(fmt::format("{} is not a key of a patch{}", key.str(),
                             nearest ? fmt::format("; did you mean {}?", *nearest) : ""));
  }
  const std::string name = TextAt(table, "name").value_or("");
  const std::string file = TextAt(table, "file").value_or("");
  const auto is_plain = [](char c) { return IsLetter(c) || IsDigit(c) || c == '-' || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, is_plain))
    return Wrong("a patch needs a name of letters, digits, - and _");
  if (file.empty()) return Wrong("a patch needs a file");
  if (table["enabled"] && !table["enabled"].is_boolean())
    return Wrong("enabled must be true or false");

  DeclaredPatch patch{.in_extension = file.starts_with(kInExtension)};
  patch.file = patch.in_extension ? file.substr(kInExtension.size()) : Located(user, file);
  ASSIGN_OR_RETURN(patch.feature, FeatureIn(table, user, name, file));
  if (const auto payload = TextAt(table, "appendFile"))
    patch.payload_file = Located(user, *payload);
  patch.feature.enabled = table["enabled"].value_or(true);
  std::vector<editing::OldForm> forms;
  for (size_t i = 0; table["oldForms"][i]; ++i) {
    const auto form = table["oldForms"][i];
    forms.push_back(
        {form["pattern"].value_or(std::string()), form["original"].value_or(std::string())});
    if (forms.back().pattern.empty() || !form["original"].is_string())
      return Wrong("an old form needs pattern and original");
  }
  RETURN_IF_ERROR(AddOldForms(patch.feature, forms));
  return patch;
}

}  // namespace

StatusOr<std::string> ReadPayload(const std::string& path) {
  ASSIGN_OR_RETURN(FileBytes file, ReadFile(path, editing::kMaxFileBytes));
  std::optional<DecodedText> decoded = Decode(std::move(file.bytes));
  if (!decoded) return Error(ErrorCode::kUnsupportedFormat, "{} is not a text file", path);
  return std::move(decoded->text);
}

StatusOr<std::vector<DeclaredPatch>> LoadDeclaredPatches(const UserLocations& user) {
  std::vector<DeclaredPatch> patches;
  RETURN_IF_ERROR(CheckNotPlanted(user.settings));
  const StatusOr<std::string> text = ReadPayload(user.settings);
  if (!text.ok() && CodeOf(text.status()) == ErrorCode::kPathNotFound) return patches;
  RETURN_IF_ERROR(text.status());
  const auto place = [&](const toml::source_region& source) {
    return fmt::format("{}:{}", user.settings, source.begin.line);
  };
  toml::table settings;
  try {
    settings = toml::parse(*text);
  } catch (const toml::parse_error& error) {
    return WithContext(Wrong(error.description()), place(error.source()));
  }
  const toml::node* list = settings.get("patches");
  if (list == nullptr || (list->is_array() && list->as_array()->empty())) return patches;
  if (!list->is_array_of_tables())
    return WithContext(Wrong("each patch must start with [[patches]]"), place(list->source()));
  for (const toml::node& node : *list->as_array()) {
    StatusOr<DeclaredPatch> patch = PatchIn(*node.as_table(), user);
    const auto is_twin = [&](const DeclaredPatch& other) {
      return other.file == patch->file && other.feature.name == patch->feature.name;
    };
    if (patch.ok() && std::ranges::any_of(patches, is_twin))
      patch = Wrong("that file has a patch of this name already");
    if (!patch.ok()) return WithContext(patch.status(), place(node.source()));
    patches.push_back(*std::move(patch));
  }
  return patches;
}

void AddFeature(std::vector<editing::ManagedFile>& files, const std::string& path,
                editing::Feature feature, std::string_view snapshot_suffix) {
  const std::string real = RealPath(path).value_or(path);
  auto file = std::ranges::find(files, real, &editing::ManagedFile::path);
  if (file == files.end())
    file = files.insert(file, {.path = real, .snapshot_suffix = std::string(snapshot_suffix)});
  if (std::ranges::count(file->features, feature.name, &editing::Feature::name) == 0)
    file->features.push_back(std::move(feature));
}

}  // namespace tandem::launch
