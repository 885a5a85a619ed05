// What is known of one file's problems: a language server's verdict or else our own, and what
// editors have handed in.
#pragma once

#include <map>

#include "protocol/api/diagnostics.h"
#include "server/operations/language_servers.h"

namespace tandem {

struct Checkup {
  api::Diagnostics::Checked checked;
  std::vector<Diagnostic> diagnostics;
};

// Tells which files a language server would check, and notes why the others get none.
class Coverage {
 public:
  explicit Coverage(Context& context)
      : context_(context), roster_(context.workspace().language_servers().roster()) {}

  // Null if none would.
  const language::Kind* ServerOf(const std::string& path);
  // The same, or else a running one whose answers the file bears on.
  const language::Kind* ReaderOf(const std::string& path);
  // Whether one that was wanted is kept from running by its settings or for want of trust.
  bool is_withheld() const;
  // Says of each server that was wanted and is missing how to get it.
  void WarnOfMissingServers() const;

 private:
  Context& context_;
  const std::shared_ptr<const language::LanguageServers::Roster> roster_;
  std::map<const language::Kind*, Status> available_;
};

// Whether it is final, and about this very text.
bool Holds(const language::Verdict& verdict, const Document& document);
// Passes on a server's failure, or what limits its answers.
void WarnOf(Context& context, const language::Verdict& verdict);

// How far a file is checked when no server's verdict holds. `verdict` is null if none was asked
// for, and `doubt` is as in SyntaxVerdict.
api::Diagnostics::Checked WithoutServer(const std::string& path, const language::Verdict* verdict,
                                        const std::optional<std::string>& doubt);

// Any thread may call this. `verdict` may be null.
Checkup CheckFile(const Snapshot& snapshot, const std::string& path,
                  const language::Verdict* verdict, const Cancellation& stop);

// Adds what other editors than the caller have found in the current text, without duplicates.
void AddHandedIn(Context& context, Checkup& checkup);

}  // namespace tandem
