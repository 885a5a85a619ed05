#include <absl/container/flat_hash_set.h>

#include "index/syntax/landmarks/finders.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

// How far a line is followed in either direction.
constexpr size_t kLongestLine = 64;

// The line of token `i`, with all of any bracket that opens after it there.
Expression LineAround(const Tokens& tokens, size_t i) {
  Expression line = {i, i + 1};
  while (!tokens[line.first].starts_line && i - line.first < kLongestLine) --line.first;
  while (!tokens[line.end].starts_line && line.end - i < kLongestLine) {
    line.end = tokens.Skip(line.end);
  }
  return line;
}

Landmark TableOf(std::string name, std::string source, ByteRange place, ByteRange extent) {
  std::string signature = "table " + name;
  if (!source.empty() && source != name) signature += " -> " + source;
  return {SymbolKind::kTable, std::move(name), std::move(source), signature, place, extent};
}

// What a class says of itself in its body, and in that of its `Meta`.
struct Model {
  Expression table_name;
  bool has_django_fields = false;
  bool is_abstract = false;
};

std::vector<Model> ReadModels(const CallReader& source) {
  const Tokens& tokens = source.tokens();
  const std::vector<Definition>& all = source.outline().definitions;
  std::vector<Model> models(all.size());
  for (const Definition& member : all) {
    if (member.kind != SymbolKind::kProperty || member.parent == Definition::kNoParent) continue;
    const Definition& parent = all[member.parent];
    const bool in_meta =
        parent.name.In(tokens.text) == "Meta" && parent.parent != Definition::kNoParent;
    Model& model = models[in_meta ? parent.parent : member.parent];
    const std::string_view name = member.name.In(tokens.text);
    Expression value = {tokens.IndexAt(member.name.end), tokens.IndexAt(member.extent.end)};
    while (value && !tokens.Is(value.first - 1, '=')) ++value.first;
    if (!value) continue;
    if (name == (in_meta ? "db_table" : "__tablename__")) model.table_name = value;
    if (in_meta ? name == "abstract" || name == "proxy" : name == "__abstract__") {
      model.is_abstract |= tokens.Word(value.first) == "True";
    }
    const std::string_view maker = tokens.Word(value.first + 2);
    model.has_django_fields |= !in_meta && tokens.Word(value.first) == "models" &&
                               (maker.ends_with("Field") || maker == "ForeignKey");
  }
  return models;
}

void FindModels(const CallReader& source, std::vector<Landmark>& found) {
  const Tokens& tokens = source.tokens();
  const std::vector<Definition>& all = source.outline().definitions;
  const std::vector<Model> models = ReadModels(source);
  absl::flat_hash_set<std::string_view> django_models;
  if (Holds(tokens.text, "django")) django_models = {"Model", "AbstractUser", "AbstractBaseUser"};
  for (size_t i = 0; i < all.size(); ++i) {
    const size_t name = tokens.IndexAt(all[i].name.begin);
    if (all[i].kind != SymbolKind::kClass) continue;
    const Arguments bases = source.IsCall(name) ? source.ArgumentsAt(name + 1) : Arguments();
    const auto derives = [&](const auto& fits) {
      return std::ranges::any_of(bases.positional, fits);
    };
    const bool is_django = derives([&](Expression base) {
      return models[i].has_django_fields || django_models.contains(tokens.Word(base.end - 1));
    });
    if (is_django) django_models.insert(tokens.Word(name));
    const bool is_table =
        is_django || models[i].table_name || source.Quote(bases.Named("table")) == "True" ||
        derives([&](Expression base) { return source.Quote(base) == "db.Model"; });
    if (!is_table || models[i].is_abstract) continue;
    const Expression written = models[i].table_name;
    if (source.Quote(written) == "None") continue;
    found.push_back(TableOf(written ? source.Evaluate(written) : std::string(tokens.Word(name)),
                            source.NameOf(&all[i]), written ? source.RangeOf(written) : all[i].name,
                            all[i].extent));
  }
}

}  // namespace

void FindDependencies(const CallReader& source, std::vector<Landmark>& found) {
  const Tokens& tokens = source.tokens();
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view app = tokens.Word(i);
    if ((app != "app" && app != "subapp" && !app.ends_with("_app")) || !tokens.Is(i + 1, '[')) {
      continue;
    }
    const Expression key = {i + 2, tokens[i + 1].partner};
    const std::optional<std::string_view> literal = source.StringOf(key);
    // A `web.AppKey` is known by its variable.
    const std::string_view variable = key ? tokens.Word(key.end - 1) : "";
    if (!literal && !Holds(ToLower(variable), "key")) continue;
    const Expression line = LineAround(tokens, i);
    Landmark use{.kind = SymbolKind::kDependency,
                 .name = EscapeControls(literal.value_or(variable)),
                 .source = source.NameOf(source.Around(tokens[i].begin)),
                 .signature = source.Quote(line),
                 .place = source.RangeOf(key),
                 .extent = source.RangeOf(line),
                 .assigned = tokens.Is(key.end + 1, '=')};
    const bool repeats = !found.empty() && found.back().name == use.name &&
                         found.back().extent.begin == use.extent.begin;
    if (!repeats && !use.name.empty()) found.push_back(std::move(use));
  }
}

void FindTables(const CallReader& source, std::vector<Landmark>& found) {
  FindModels(source, found);
  const Tokens& tokens = source.tokens();
  const bool uses_sqlalchemy = Holds(tokens.text, "sqlalchemy");
  for (size_t call = 0; call < tokens.size(); ++call) {
    if (tokens.Word(call) != "Table" || !source.IsCall(call)) continue;
    const Arguments arguments = source.ArgumentsAt(call + 1);
    // A table for the terminal has more headings there.
    const std::string second = ToLower(source.Quote(arguments.At(1)));
    const bool is_sql = !source.StringOf(arguments.At(1)) &&
                        (uses_sqlalchemy || Holds(second, "meta") || Holds(second, "column("));
    if (!is_sql || !source.StringOf(arguments.At(0))) continue;
    const std::string_view variable = source.AssigneeOf(call);
    const ByteRange extent =
        source.RangeOf({LineAround(tokens, call).first, tokens.Skip(call + 1)});
    found.push_back(TableOf(source.Evaluate(arguments.At(0)),
                            variable == "__table__" ? source.NameOf(source.Around(extent.begin))
                                                    : std::string(variable),
                            source.RangeOf(arguments.At(0)), extent));
  }
}

}  // namespace tandem::syntax
