// Changes that tandem keeps up in files that belong to others, such as another program's bundle.
//
// Guarantee: a feature's undo touches only what carries its marker, and gives back the very bytes
// that its apply replaced. Restoring a backup was rejected: it would wipe out an update of the
// file, and every other feature.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::editing {

struct Feature {
  std::string name;
  bool enabled = true;
  // Neither changes the text if it fails. Undoing what is not there succeeds.
  std::function<Status(std::string& text)> apply;
  std::function<Status(std::string& text)> undo;
};

// How a marker is hidden from the file's reader. Without `close`, it runs to the end of its line.
struct CommentSyntax {
  // From the file's name; nothing if that does not tell, or the format has no comments.
  static std::optional<CommentSyntax> Of(std::string_view path);

  std::string Around(std::string_view text) const;

  std::string open;
  std::string close;
};

// What an earlier form of a feature left in files: a pattern, and what it stood in for.
struct OldForm {
  std::string pattern;
  std::string original;
};

// Replaces the one match of `anchor`, an RE2 whose captures `replacement` names as \1 and so on.
// The marker holds what was replaced, so it can be undone even after those two have changed.
StatusOr<Feature> InPlaceFeature(const std::string& name, const std::string& anchor,
                                 const std::string& replacement, const CommentSyntax& comment);

// Appends `payload` between two sentinels, each on a line of its own.
Feature BlockFeature(std::string name, std::string open, std::string close, std::string payload);

// Has its undo take back those forms too, so that applying it migrates them.
Status AddOldForms(Feature& feature, std::span<const OldForm> forms);

struct Reconciled {
  struct Outcome {
    std::string name;
    bool was_applied = false;
    bool is_applied = false;
    // Why it was skipped.
    Status failure;
  };

  // With none of the features, and with the enabled ones.
  std::string clean;
  std::string wanted;
  std::vector<Outcome> outcomes;
};

// Undoes all the features in reverse, and applies the enabled ones in order.
Reconciled Reconcile(std::string text, std::span<const Feature> features);

}  // namespace tandem::editing
