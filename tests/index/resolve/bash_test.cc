#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(BashReferences, FollowSourcedFiles) {
  ExpectReferences(R"sh(
    //- lib/log.sh
    ^warn() { :; }
    //- lib/all.sh
    . "$(dirname "$0")/log.sh"
    //- run.sh
    source lib/all.sh
    [[warn]] "warn" # warn
    text=$([[warn]] | cat)
    trap [?warn?] EXIT
    echo "$warn"
    unset [[warn]]
    unset -v warn
    //- other.sh
    warn() { :; }
    warn
    trap warn EXIT
    //- loose.sh
    [?warn?]
  )sh");
}

TEST(BashReferences, TellLocalsFromGlobals) {
  ExpectReferences(R"sh(
    //- run.sh
    ^level=1
    raise() { [[level]]=$(( [[level]] + 1 )); echo "${[[level]]:-0}"; }
    hide() { local level=$[[level]]; level=2; echo $level; }
    show() { declare -g [[level]]=3; unset [[level]]; }
    level
    read [?level?]
    [?level?]=4 make
  )sh");
}

TEST(BashReferences, ShareVariablesWithTheFilesThatSourceThem) {
  ExpectReferences(R"sh(
    //- lib.sh
    ^VERBOSE=0
    //- run.sh
    . ./lib.sh
    [[VERBOSE]]=1
    echo $[[VERBOSE]]
    //- other.sh
    VERBOSE=1
    echo $VERBOSE
  )sh");
}

TEST(BashReferences, MayReachAFunctionThatReplacesALibrarys) {
  ExpectReferences(R"sh(
    //- lib.sh
    hook() { :; }
    [?hook?]
    //- run.sh
    . ./lib.sh
    setup() { ^hook() { :; }; }
    [[hook]]
  )sh");
}

}  // namespace
}  // namespace tandem
