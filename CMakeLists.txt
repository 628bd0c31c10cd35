cmake_minimum_required(VERSION 3.21...4.0)
project(cfr LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Cython MODULE REQUIRED VERSION 3.0)
find_package(Threads REQUIRED)
find_package(OpenMP COMPONENTS CXX)
include(UseCython)

# Eigen comes from a build requirement: find_package would take any copy that the system has.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
          "from importlib.util import find_spec; print(find_spec('eigency').submodule_search_locations[0])"
  OUTPUT_VARIABLE eigency_dir OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

function(add_cython_module folder name)
  cython_transpile(python/${folder}/${name}.pyx LANGUAGE CXX OUTPUT_VARIABLE source)
  python_add_library(${name} MODULE "${source}" WITH_SOABI)
  install(TARGETS ${name} DESTINATION ${folder})
endfunction()

option(CFR_SANITIZE "Build the core with all its checks and with sanitizers" OFF)
option(CFR_CPP_TESTS "Also build the core's own tests, which need doctest" OFF)

# The sets go from the slowest to the fastest. python/cfr/_processor.pyx tells which can run.
set(known_instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND NOT MSVC
   AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  list(APPEND known_instruction_sets avx2 avx512)
endif()
set(avx2_flags -mavx2 -mfma -mtune=haswell)
set(avx512_flags -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512
                 -mtune=skylake-avx512)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CFR_SANITIZE)
  # By default GCC stops inlining before it has reached all the vector loops of a folder.
  list(APPEND avx2_flags --param=inline-unit-growth=400)
  list(APPEND avx512_flags --param=inline-unit-growth=400)
  # Beside faster sets the baseline seldom runs those loops, and it compiles sooner without -O3.
  if(avx2 IN_LIST known_instruction_sets)
    set(baseline_flags $<$<CONFIG:Release>:-O2> -ftree-vectorize)
  endif()
endif()
set(CFR_INSTRUCTION_SETS "${known_instruction_sets}" CACHE STRING "The builds of the core to make")

# A folder is compiled for each set up to the last that it gains from, and the faster builds share
# that copy. So three builds take little longer than two whole ones would.
set(baseline_folders bindings constraints expression search trees
                     methods/formula methods/team methods/template)
set(avx2_folders methods/gp methods/grammar methods/mcts methods/portfolio)
set(avx512_folders curves eval fit fraction linalg loss methods/fraction)

add_library(core_settings INTERFACE)
target_include_directories(core_settings INTERFACE cpp)
target_include_directories(core_settings SYSTEM INTERFACE "${eigency_dir}/eigen")
# Code for different sets passes arrays around, so all must align them alike.
target_compile_definitions(core_settings INTERFACE EIGEN_DONT_PARALLELIZE EIGEN_MAX_ALIGN_BYTES=64
                                                   EIGEN_MAX_STATIC_ALIGN_BYTES=64)
target_compile_options(core_settings INTERFACE
  "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-fno-math-errno;-fno-trapping-math>")
target_link_libraries(core_settings INTERFACE Threads::Threads
                                              $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
if(CFR_SANITIZE)
  target_compile_options(core_settings INTERFACE -O1 -UNDEBUG -D_GLIBCXX_ASSERTIONS
                         -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(core_settings INTERFACE -fsanitize=address,undefined)
endif()

# Makes an object library of these sources for one instruction set.
function(add_core_objects name instruction_set)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                           POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${name} PRIVATE ${${instruction_set}_flags})
  target_link_libraries(${name} PRIVATE core_settings)
  if(name MATCHES ^bindings)  # Python's header must come first.
    return()
  elseif(name STREQUAL headers_${instruction_set})
    target_precompile_headers(${name} PRIVATE cpp/search/problem.hpp)
  else()
    target_precompile_headers(${name} REUSE_FROM headers_${instruction_set})
  endif()
endfunction()

# Much of the compiler's time goes on headers. So they are compiled once for each set, and a folder
# is compiled as one unit.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
foreach(instruction_set IN LISTS known_instruction_sets)
  add_core_objects(headers_${instruction_set} ${instruction_set} ${CMAKE_BINARY_DIR}/empty.cpp)
  set_target_properties(headers_${instruction_set} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()

# Sets `objects` to those of one build. The fastest come first, since a linker keeps the first copy
# of each inline function.
function(core_objects_for instruction_set)
  list(FIND known_instruction_sets ${instruction_set} wanted)
  if(wanted EQUAL -1)
    message(FATAL_ERROR "CFR_INSTRUCTION_SETS may hold only ${known_instruction_sets} here")
  endif()
  set(level 0)
  foreach(tier baseline avx2 avx512)
    if(level LESS_EQUAL wanted)
      set(own ${tier})
    endif()
    math(EXPR level "${level} + 1")
    foreach(folder IN LISTS ${tier}_folders)
      string(MAKE_C_IDENTIFIER ${folder}_${own} name)
      if(NOT TARGET ${name})
        file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cpp/${folder}/*.cpp)
        add_core_objects(${name} ${own} ${sources})
      endif()
      list(PREPEND all $<TARGET_OBJECTS:${name}>)
    endforeach()
  endforeach()
  set(objects ${all} PARENT_SCOPE)
endfunction()

# A checkpoint's state means something only to the code that wrote it: its layout, its scores and
# its random streams all depend on that. So its version is a digest of the sources.
file(GLOB_RECURSE state_sources CONFIGURE_DEPENDS cpp/*.cpp cpp/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${state_sources})
foreach(source IN LISTS state_sources)
  file(SHA256 "${source}" digest)
  string(SHA256 state_version "${state_version}${digest}")
endforeach()

foreach(instruction_set IN LISTS CFR_INSTRUCTION_SETS)
  core_objects_for(${instruction_set})
  set(name _core_${instruction_set})
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include <Python.h>
    const char* cfr_state_version = \"${state_version}\";
    PyMODINIT_FUNC PyInit__core();
    PyMODINIT_FUNC PyInit_${name}() { return PyInit__core(); }")
  python_add_library(${name} MODULE ${CMAKE_BINARY_DIR}/${name}.cpp ${objects} WITH_SOABI)
  target_link_libraries(${name} PRIVATE core_settings)
  install(TARGETS ${name} DESTINATION cfr)
endforeach()
target_link_libraries(bindings_baseline PRIVATE pybind11::module)

if(CFR_CPP_TESTS)
  list(GET CFR_INSTRUCTION_SETS -1 last_set)
  list(FILTER objects EXCLUDE REGEX bindings)
  add_library(core_objects INTERFACE)
  target_sources(core_objects INTERFACE ${objects})
  target_link_libraries(core_objects INTERFACE core_settings)
  target_compile_options(core_objects INTERFACE ${${last_set}_flags})
  add_subdirectory(tests/cpp)
endif()

add_cython_module(cfr _processor)
add_cython_module(cfr/data _cells)
add_cython_module(cfr/report _rows)
