#include "protocol/base/hash.h"
#include "protocol/base/strings.h"
#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

constexpr size_t kRootHashDigits = 12;

Json DataOf(const Json& native) {
  const Json& details = native.at("details");
  Json files = Json::array();
  for (const Json& file : details.at("files")) {
    files.push_back({{"relativePath", file.at("path")},
                     {"size", file.at("size")},
                     {"mtimeMs", file.at("modifiedMs")},
                     {"hash", file.at("hash")},
                     {"shard", "data.mdb#outlines/" + Shown(file.at("content"))}});
  }
  return {
      {"rootHash",
       fmt::format("{:016x}", StableHash(StringMember(native, "root"))).substr(0, kRootHashDigits)},
      {"createdAt", FormatTime(details.at("writtenMs"))},
      {"files", native.at("sourceFiles")},
      {"symbols", native.at("symbols")},
      {"languages", native.at("languages")},
      {"fileMeta", std::move(files)},
      {"incremental",
       {{"reused", details.at("reused")},
        {"updated", details.at("updated")},
        {"deleted", details.at("deleted")}}},
      // The tables of the one store that answer what each of codebone's files does.
      {"dictionaries",
       {{"byName", "data.mdb#blocks"},
        {"byPath", "data.mdb#files"},
        {"byQualifiedName", "data.mdb#outlines"},
        {"imports", "data.mdb#outlines"},
        {"exports", "data.mdb#outlines"},
        {"trigrams", "data.mdb#blocks"}}},
      {"indexPath", native.at("indexPath")}};
}

std::string TextOf(const Json& data) {
  std::vector<std::string> languages;
  for (const auto& [name, files] : data.at("languages").items())
    languages.push_back(fmt::format("{} ({})", name, Shown(files)));
  const Json& counts = data.at("incremental");
  return fmt::format(
      "Indexing complete\n  Scanned {} files\n  Found {} symbols\n"
      "  Reused {} shards, updated {}, deleted {}\n  Index saved to {}\n\nLanguages: {}",
      Shown(data.at("files")), Shown(data.at("symbols")), Shown(counts.at("reused")),
      Shown(counts.at("updated")), Shown(counts.at("deleted")), Shown(data.at("indexPath")),
      Join(languages, ", "));
}

struct Index {
  static constexpr api::Spec kSpec{.name = "codebone_index",
                                   .summary =
                                       "Wait until the index is complete, and describe it. It "
                                       "keeps itself up to date; no other tool needs this."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The folder to describe; the index always covers the root")
          .Path()
          .Positional();
      fields.Add("clear", clear, "Throw the index away and build it again");
    }

    std::string path = ".";
    bool clear = false;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    ASSIGN_OR_RETURN(
        Payload payload,
        Ask(backend, "index", {{"path", params.path}, {"clear", params.clear}, {"details", true}}));
    // It has to wait, and this answer is dropped.
    if (!payload.data.contains("details")) return payload;
    Json& data = payload.data = DataOf(payload.data);
    const size_t files = data["files"];
    if (data["fileMeta"].size() < files) {
      payload.notes.truncated = true;
      payload.notes.warnings.push_back(
          fmt::format("TRUNCATED:fileMeta lists {} of {} files; pass a narrower path",
                      data["fileMeta"].size(), files));
    }
    payload.text = TextOf(data);
    return payload;
  }
};

}  // namespace

Translation IndexTool() { return Translate<Enveloped<Index>>(); }

}  // namespace tandem::compat::codebone
