# Builds all the C++ with TANDEM_SANITIZE, which takes clang. tree-sitter's C is left as it is.

if(TANDEM_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined)
  # AddressSanitizer finds most of what these two would, and vptr needs a spare descriptor.
  add_compile_options(${sanitizers} -fno-sanitize=vptr,object-size -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(TANDEM_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
  add_compile_options(${sanitizers})
else()
  message(FATAL_ERROR "TANDEM_SANITIZE must be address or thread, not ${TANDEM_SANITIZE}.")
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
# ccache needs precompiled headers without timestamps.
add_compile_options(-g1 -fno-omit-frame-pointer "SHELL:-Xclang -fno-pch-timestamp"
                    -Wno-deprecated-declarations)
add_link_options(${sanitizers} -fuse-ld=lld)
# These files call a template in abseil's library, whose name g++ mangles as clang once did.
set_source_files_properties(protocol/api/details.cc protocol/base/status.cc PROPERTIES
                            COMPILE_OPTIONS -fclang-abi-compat=17 SKIP_PRECOMPILE_HEADERS ON)
