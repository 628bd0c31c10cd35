find_package(doctest 2.4.9 REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(core_tests ${test_sources})
target_link_libraries(core_tests PRIVATE core_objects doctest::doctest)
target_compile_definitions(core_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# Most of the compiler's time goes on Eigen's headers, so the tests are one unit.
set_target_properties(core_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# This is doctest's own code, which needs neither speed nor sanitizers.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0;-fno-sanitize=all>")
