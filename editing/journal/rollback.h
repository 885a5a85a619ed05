// Takes back whatever part of a prepared transaction has reached the disk.
//
// A file equal to its after-image is restored, and one equal to its before-image is left. Any
// other is someone's later work and is left too, unless it was written in place, where it may as
// well be torn. Temporaries and new folders are removed. A rollback that is interrupted can be
// run again. `files` holds the images of the record's files, in the same order.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "editing/journal/disk.h"
#include "editing/record.h"
#include "editing/recovery.h"

namespace tandem::editing {

// What a file written in place holds is copied into `rescue_folder` before it is restored.
Recovery RollBackAfterCrash(Tree tree, const Record& record, std::span<const FileChange> files,
                            const std::string& rescue_folder);

// Here it is known which files were `touched`, and that a torn one holds only our own bytes. No
// copy is made of those, since the failure may well be a full disk.
Recovery RollBackAfterFailure(Tree tree, const Record& record, std::span<const FileChange> files,
                              const std::vector<bool>& touched);

}  // namespace tandem::editing
