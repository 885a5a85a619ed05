// What a running language server adds to our own answers about symbols. Each of these waits as
// Context::WaitFor does, and changes nothing if no server answers in time.
#pragma once

#include "index/query/target.h"
#include "index/query/uses.h"
#include "protocol/api/symbols.h"
#include "server/operations/language_servers.h"

namespace tandem {

// Where a target that has a line points; nothing if no such name stands there.
std::optional<Place> PlaceOfTarget(Context& context, const Target& target);

// Makes `resolution` the definition that a server finds for the name at `use`.
Status RefineResolution(Context& context, const Place& use, Resolution& resolution);

// Fills in the server's part of `result`.
Status AskAbout(Context& context, const Place& name, api::Hover::Wants wants,
                api::Hover::Result& result);

struct JudgedUse : Use {
  bool by_server = false;
};

// Proves those of `uses` that the server lists, adds the others that it lists if `adds`, and drops
// the possible ones that it resolves to something else. It does not see all files, so its silence
// drops none. They come back with the proven ones first.
StatusOr<std::vector<JudgedUse>> RefineUses(Context& context, const Candidate& candidate,
                                            const std::vector<Use>& uses, const std::string& scope,
                                            bool adds);

}  // namespace tandem
