#include <gmock/gmock.h>

#include "protocol/api/rename.h"
#include "protocol/api/reply.h"

namespace tandem::api {
namespace {

TEST(Budget, CutsTheProblemsThatARenameBrought) {
  Rename::Result result;
  Diagnostics::Finding finding;
  finding.file = "a.py";
  result.diagnostics.emplace().introduced.assign(1000, finding);
  const Reply reply = MakeReply<Rename::Result>({result}, Rename::kSpec, Format::kText, 200);
  EXPECT_TRUE(FitsBudget(reply.text, 200));
  EXPECT_THAT(reply.text, testing::HasSubstr("a.py"));
  EXPECT_THAT(reply.text, testing::HasSubstr("more new problems"));
}

}  // namespace
}  // namespace tandem::api
