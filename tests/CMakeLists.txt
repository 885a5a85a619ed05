# One GoogleTest program for each folder of unit tests. Test code is not optimised: it compiles
# several times faster that way, and the libraries under test are the optimised ones.
find_package(GTest REQUIRED)

add_subdirectory(fuzz EXCLUDE_FROM_ALL)

add_library(sanitizer_options OBJECT EXCLUDE_FROM_ALL sanitize/options.cc)
target_compile_definitions(sanitizer_options PRIVATE TANDEM_REPORTS="${PROJECT_BINARY_DIR}/reports")
add_executable(canary EXCLUDE_FROM_ALL sanitize/canary.cc)
target_link_libraries(canary PRIVATE sanitizer_options)
set(timeout 600)
if(TANDEM_SANITIZE)
  target_link_libraries(tandem_common INTERFACE $<TARGET_OBJECTS:sanitizer_options>)
  set(timeout 3000)
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC tandem_base GTest::gmock GTest::gtest_main)
target_precompile_headers(test_support PRIVATE ${TANDEM_COMMON_HEADERS} <gmock/gmock.h>)

add_custom_target(unit_tests)

function(unit_tests folder layer)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  string(REPLACE "/" "_" name ${folder}_test)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE tandem_${layer} test_support)
  target_precompile_headers(${name} REUSE_FROM test_support)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${timeout})
  add_dependencies(unit_tests ${name})
endfunction()

unit_tests(base base)
unit_tests(protocol protocol)
unit_tests(index/files index)
unit_tests(index/syntax index)
unit_tests(index/store index)
unit_tests(index/model index)
unit_tests(index/resolve index)
unit_tests(index/imports index)
unit_tests(index/rank index)
unit_tests(editing editing)
unit_tests(shell shell)
unit_tests(clients/setup clients)
