cmake_minimum_required(VERSION 3.25)
project(tandem VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "tandem runs on Linux only.")
endif()

option(TANDEM_TESTS "Build the unit tests" OFF)
option(TANDEM_WERROR "Treat warnings as errors" OFF)
set(TANDEM_SANITIZE "" CACHE STRING "With TANDEM_TESTS and clang: address or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lmdb REQUIRED IMPORTED_TARGET lmdb)
pkg_check_modules(libgit2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(libcurl REQUIRED libcurl)
pkg_check_modules(microhttpd REQUIRED libmicrohttpd)
pkg_check_modules(re2 REQUIRED re2)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
# Static where it can be had, since each shared library adds to every start.
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)

add_subdirectory(third_party)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${TANDEM_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 raises these falsely inside std::string and std::variant when it optimises.
  add_compile_options(-Wno-maybe-uninitialized -Wno-stringop-overflow -Wno-restrict)
endif()
if(TANDEM_SANITIZE)
  include(tests/sanitize/flags.cmake)
endif()

# Every layer is compiled with the same flags, so that they can share precompiled headers.
add_library(tandem_common INTERFACE)
target_include_directories(tandem_common INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(tandem_common INTERFACE
  absl::statusor absl::flat_hash_map absl::flat_hash_set absl::cleanup fmt::fmt Threads::Threads)

set(TANDEM_COMMON_HEADERS
  <algorithm> <atomic> <chrono> <condition_variable> <filesystem> <functional> <map> <memory>
  <mutex> <optional> <span> <string> <thread> <variant> <vector>
  <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h> <absl/status/statusor.h>
  <fmt/core.h>)

# A layer is one library made of every source file in its folder.
function(tandem_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXCEPT;HEADERS_OF" "USES;HEADERS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.cc)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  add_library(tandem_${name} STATIC ${sources})
  target_link_libraries(tandem_${name} PUBLIC tandem_common ${arg_USES})
  if(arg_HEADERS_OF)
    target_precompile_headers(tandem_${name} REUSE_FROM tandem_${arg_HEADERS_OF})
  else()
    target_precompile_headers(tandem_${name} PRIVATE ${TANDEM_COMMON_HEADERS} ${arg_HEADERS})
  endif()
endfunction()

tandem_layer(base protocol/base USES PkgConfig::xxhash)
target_include_directories(tandem_base SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
tandem_layer(protocol protocol EXCEPT ^protocol/base/ USES tandem_base nlohmann_json::nlohmann_json
             HEADERS <nlohmann/json.hpp>)
set_source_files_properties(protocol/version.cc PROPERTIES
                            COMPILE_DEFINITIONS TANDEM_VERSION="${PROJECT_VERSION}")
set_source_files_properties(protocol/api/vocabulary.cc PROPERTIES
                            COMPILE_DEFINITIONS TANDEM_VOCABULARY="${TANDEM_VOCABULARY}"
                            OBJECT_DEPENDS ${TANDEM_VOCABULARY} SKIP_PRECOMPILE_HEADERS ON)
tandem_layer(index index USES tandem_base tree_sitter PkgConfig::lmdb PkgConfig::libgit2
             ${re2_LINK_LIBRARIES} ${UTF8PROC_LIBRARY} HEADERS_OF base)
tandem_layer(editing editing USES tandem_index HEADERS_OF base)
tandem_layer(shell shell USES tandem_base tree_sitter PkgConfig::vterm ${re2_LINK_LIBRARIES}
             HEADERS_OF base)
tandem_layer(clients clients USES tandem_protocol tandem_shell tandem_editing
             PkgConfig::tomlplusplus ${CMAKE_DL_LIBS} HEADERS_OF protocol)
target_include_directories(tandem_clients SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
set_source_files_properties(clients/remote/http.cc PROPERTIES
                            INCLUDE_DIRECTORIES "${libcurl_INCLUDE_DIRS}")
set_source_files_properties(clients/http/server.cc clients/http/transfer.cc PROPERTIES
                            INCLUDE_DIRECTORIES "${microhttpd_INCLUDE_DIRS}")
tandem_layer(server server EXCEPT ^server/main.cc$ USES tandem_clients HEADERS_OF protocol)

add_executable(tandem server/main.cc)
target_link_libraries(tandem PRIVATE tandem_server)
target_link_options(tandem PRIVATE LINKER:--as-needed)

# The program writes its own manual page and completions.
set(share ${PROJECT_BINARY_DIR}/share)
add_custom_command(TARGET tandem POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E create_symlink tandem tandem-launch
  COMMAND ${CMAKE_COMMAND} -E make_directory ${share}/man/man1 ${share}/bash-completion/completions
          ${share}/zsh/vendor-completions ${share}/fish/vendor_completions.d
  COMMAND tandem man > ${share}/man/man1/tandem.1
  COMMAND tandem completion bash > ${share}/bash-completion/completions/tandem
  COMMAND tandem completion zsh > ${share}/zsh/vendor-completions/_tandem
  COMMAND tandem completion fish > ${share}/fish/vendor_completions.d/tandem.fish)

install(TARGETS tandem)
install(FILES ${PROJECT_BINARY_DIR}/tandem-launch TYPE BIN)
install(DIRECTORY ${share}/ TYPE DATA)
install(DIRECTORY clients/neovim DESTINATION ${CMAKE_INSTALL_DATADIR}/tandem)
install(FILES ${PROJECT_BINARY_DIR}/tandem.vsix DESTINATION ${CMAKE_INSTALL_DATADIR}/tandem OPTIONAL)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The tandem authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "One live model of a workspace, for editors and agents")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded on demand, so the scan for shared libraries misses them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, libmicrohttpd12")
set(CPACK_STRIP_FILES ON)
include(CPack)

if(TANDEM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
