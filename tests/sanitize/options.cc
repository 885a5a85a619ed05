// Linked into every sanitized program. The daemon has no standard error and a scrubbed
// environment, so these settings are compiled in, and each report is a file that `./dev` looks for.

// A failed assertion and an uncaught exception end in abort(), and count as reports.
#define COMMON_OPTIONS "log_path='" TANDEM_REPORTS "/report':handle_abort=1"

extern "C" {

const char* __asan_default_options() { return COMMON_OPTIONS ":check_initialization_order=1"; }
const char* __ubsan_default_options() { return "print_stacktrace=1"; }
const char* __tsan_default_options() { return COMMON_OPTIONS ":second_deadlock_stack=1"; }

// A Status counts its owners inside abseil's library, where TSan cannot see that it does.
const char* __tsan_default_suppressions() { return "race:Status::UnrefNonInlined\nrace:^Unref$\n"; }

}  // extern "C"
