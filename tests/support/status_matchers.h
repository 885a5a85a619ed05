#pragma once

#include <gmock/gmock.h>

#include "protocol/base/status.h"

namespace tandem {

inline Status StatusOf(const Status& status) { return status; }

template <class T>
const Status& StatusOf(const StatusOr<T>& value) {
  return value.status();
}

// Matches a failed Status or StatusOr by its code and a part of its message.
MATCHER_P2(Fails, code, text, fmt::format("fails with {} and says \"{}\"", NameOf(code), text)) {
  const Status& status = StatusOf(arg);
  *result_listener << status;
  return !status.ok() && CodeOf(status) == code &&
         MessageOf(status).find(text) != std::string_view::npos;
}

}  // namespace tandem

#define ASSERT_OK(...) ASSERT_EQ(::tandem::StatusOf(__VA_ARGS__), ::absl::OkStatus())
#define EXPECT_OK(...) EXPECT_EQ(::tandem::StatusOf(__VA_ARGS__), ::absl::OkStatus())
