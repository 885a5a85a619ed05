#include "index/files/git_objects.h"

#include <git2.h>

#include <algorithm>
#include <array>

#include "index/files/git_config.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

struct FreeObject {
  void operator()(git_object* object) const { git_object_free(object); }
};
using Object = std::unique_ptr<git_object, FreeObject>;

bool StartLibrary() {
  // None of these bears on how objects are read.
  std::array extensions = {"worktreeconfig", "partialclone", "preciousobjects",
                           "relativeworktrees"};
  // Git distrusts another user's repository because its settings can start programs. Here none can.
  return git_libgit2_init() > 0 && git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0) == 0 &&
         git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size()) == 0;
}

std::string LastError() {
  const git_error* error = git_error_last();
  return error != nullptr ? EscapeControls(error->message) : "libgit2 failed";
}

Status Unreadable() { return Error(ErrorCode::kIo, "cannot read git's objects: {}", LastError()); }

GitObjectId IdOf(const git_oid& oid) { return std::to_array(oid.id); }

StatusOr<Object> Find(git_repository* repository, const GitObjectId& id, git_object_t type) {
  git_oid oid;
  std::ranges::copy(id, oid.id);
  git_object* object = nullptr;
  if (git_object_lookup(&object, repository, &oid, type) != 0) return Unreadable();
  return Object(object);
}

StatusOr<Object> FindCommit(git_repository* repository, std::string_view revision) {
  const std::string name(revision.empty() ? "HEAD" : revision);
  git_object* found = nullptr;
  const int outcome = name.find('\0') != std::string::npos
                          ? GIT_EINVALIDSPEC
                          : git_revparse_single(&found, repository, name.c_str());
  const Object named(found);
  git_object* commit = nullptr;
  if (outcome == 0 && git_object_peel(&commit, found, GIT_OBJECT_COMMIT) == 0)
    return Object(commit);
  return Error(ErrorCode::kInvalidInput,
               "the base \"{}\" names {} commit; pass a branch, a tag, a commit id, HEAD~2, or "
               "main... for where this branch left main",
               EscapeControls(Abbreviate(name, 100)),
               outcome == GIT_EAMBIGUOUS ? "more than one" : "no");
}

StatusOr<Object> FindBase(git_repository* repository, std::string_view revision) {
  const size_t dots = revision.find("...");
  ASSIGN_OR_RETURN(Object first, FindCommit(repository, revision.substr(0, dots)));
  if (dots == std::string_view::npos) return first;
  ASSIGN_OR_RETURN(const Object second, FindCommit(repository, revision.substr(dots + 3)));
  git_oid fork;
  if (git_merge_base(&fork, repository, git_object_id(first.get()), git_object_id(second.get())) !=
      0) {
    return Error(ErrorCode::kInvalidInput, "the two sides of \"{}\" have no commit in common: {}",
                 EscapeControls(Abbreviate(revision, 100)), LastError());
  }
  return Find(repository, IdOf(fork), GIT_OBJECT_COMMIT);
}

}  // namespace

StatusOr<std::shared_ptr<const GitObjects>> GitObjects::Open(const std::string& git_dir) {
  static const bool ready = StartLibrary();
  const auto cannot_read = [&](std::string_view why) {
    return Error(ErrorCode::kUnsupportedFormat, "cannot read the history in {}: {}",
                 EscapeControls(git_dir), why);
  };
  // git_repository_open_ext would check the format, but in libgit2 1.5 it leaks 20 KB for each
  // setting of a partial clone or a sparse checkout.
  git_repository* repository = nullptr;
  if (!ready || git_repository_open_bare(&repository, git_dir.c_str()) != 0)
    return cannot_read(LastError());
  auto objects = std::make_shared<const GitObjects>(repository);
  Inputs unwatched;
  GitConfig config(git_dir, "", unwatched);
  config.Load(JoinPath(git_repository_commondir(repository), "config"));
  for (const auto& [key, readable] : {std::pair("extensions.objectformat", "sha1"),
                                      std::pair("extensions.refstorage", "files")}) {
    if (const std::string format = config.Text(key).value_or(readable); format != readable)
      return cannot_read(fmt::format("{} is {}, not {}", key, EscapeControls(format), readable));
  }
  return objects;
}

GitObjects::~GitObjects() { git_repository_free(repository_); }

StatusOr<std::optional<GitObjectId>> GitObjects::TreeOf(std::string_view revision) const {
  const std::lock_guard lock(mutex_);
  if (revision == "HEAD" && git_repository_head_unborn(repository_) == 1) return std::nullopt;
  ASSIGN_OR_RETURN(const Object commit, FindBase(repository_, revision));
  return IdOf(*git_commit_tree_id(reinterpret_cast<const git_commit*>(commit.get())));
}

StatusOr<std::vector<CommittedFile>> GitObjects::List(const GitObjectId& tree,
                                                      std::string_view folder) const {
  const std::lock_guard lock(mutex_);
  std::vector<CommittedFile> files;
  for (std::vector<CommittedFile> trees = {{"", tree}}; !trees.empty();) {
    const CommittedFile parent = std::move(trees.back());
    trees.pop_back();
    ASSIGN_OR_RETURN(const Object object, Find(repository_, parent.id, GIT_OBJECT_TREE));
    const auto* entries = reinterpret_cast<const git_tree*>(object.get());
    for (size_t i = 0; i < git_tree_entrycount(entries); ++i) {
      const git_tree_entry* entry = git_tree_entry_byindex(entries, i);
      const git_object_t type = git_tree_entry_type(entry);
      CommittedFile file{JoinPath(parent.path, git_tree_entry_name(entry)),
                         IdOf(*git_tree_entry_id(entry)), type == GIT_OBJECT_COMMIT};
      const bool inside = IsWithin(file.path, folder);
      if (type == GIT_OBJECT_TREE) {
        if (inside || IsWithin(folder, file.path)) trees.push_back(std::move(file));
      } else if (inside && file.path.size() > folder.size()) {
        file.path.erase(0, PrefixSize(folder));
        files.push_back(std::move(file));
      }
    }
  }
  std::ranges::sort(files, {}, &CommittedFile::path);
  return files;
}

std::optional<GitObjectId> GitObjects::FindFile(const GitObjectId& tree,
                                                const std::string& path) const {
  const std::lock_guard lock(mutex_);
  const StatusOr<Object> root = Find(repository_, tree, GIT_OBJECT_TREE);
  git_object* blob = nullptr;
  if (!root.ok() ||
      git_object_lookup_bypath(&blob, root->get(), path.c_str(), GIT_OBJECT_BLOB) != 0)
    return std::nullopt;
  const GitObjectId id = IdOf(*git_object_id(blob));
  git_object_free(blob);
  return id;
}

StatusOr<std::string> GitObjects::ReadBlob(const GitObjectId& id) const {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(const Object object, Find(repository_, id, GIT_OBJECT_BLOB));
  const auto* blob = reinterpret_cast<const git_blob*>(object.get());
  return std::string(static_cast<const char*>(git_blob_rawcontent(blob)), git_blob_rawsize(blob));
}

std::string HexOf(const GitObjectId& id) {
  std::string hex;
  for (const unsigned char byte : id) hex += fmt::format("{:02x}", byte);
  return hex;
}

GitObjectId BlobIdOf(std::string_view bytes) {
  git_oid oid{};
  git_odb_hash(&oid, bytes.data(), bytes.size(), GIT_OBJECT_BLOB);
  return IdOf(oid);
}

}  // namespace tandem
