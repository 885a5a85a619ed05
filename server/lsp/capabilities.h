// What the two sides of `initialize` can do.
#pragma once

#include "protocol/base/text.h"
#include "protocol/json.h"

namespace tandem {

struct EditorTraits {
  static EditorTraits Of(const Json& initialize_params);

  // It has a language server of its own, and wants only sync, edits, approval and commands.
  bool is_companion = false;
  // What a plugin opts in to: `tandem/review`, `tandem/save`, and the notifications of EventFeed.
  bool reviews = false;
  bool saves = false;
  bool takes_events = false;
  bool shows_progress = false;
  bool shows_documents = false;
  bool shows_questions = false;
  bool applies_edits = false;
  bool takes_document_changes = false;
  bool takes_symbol_trees = false;
  bool takes_markdown = false;
  bool takes_markdown_in_completions = false;
  bool prepares_renames = false;
  bool pulls_diagnostics = false;
  bool refreshes_diagnostics = false;
  size_t most_folds = 5000;
};

Json ServerCapabilities(const EditorTraits& editor, ColumnUnit unit);

}  // namespace tandem
