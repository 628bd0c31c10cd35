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

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/*.cpp)

# Most of the compiler's time goes on Eigen's headers, so each folder is compiled as one unit.
option(CFR_UNITY_BUILD "Compile each folder as one unit" ON)
foreach(source IN LISTS core_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()

# A checkpoint's state means something only to the code that wrote it: its layout, its scores and
# its random streams all depend on that. So its version is a digest of the sources.
file(GLOB_RECURSE state_sources CONFIGURE_DEPENDS cpp/*.cpp cpp/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${state_sources})
foreach(source IN LISTS state_sources)
  file(SHA256 "${source}" digest)
  string(SHA256 state_version "${state_version}${digest}")
endforeach()
set_source_files_properties(cpp/bindings/module.cpp PROPERTIES
                            COMPILE_DEFINITIONS CFR_STATE_VERSION="${state_version}")

option(CFR_SANITIZE "Build the core with assertions and sanitizers" OFF)

set(known_instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND NOT MSVC
   AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  list(APPEND known_instruction_sets avx2)
endif()
set(avx2_flags -mavx2 -mfma -mtune=haswell)
set(CFR_INSTRUCTION_SETS "${known_instruction_sets}" CACHE STRING "The builds of the core to make")

# One shared object per instruction set: mixing them would break Eigen's one-definition rule.
function(add_core instruction_set)
  set(name _core_${instruction_set})
  pybind11_add_module(${name} NO_EXTRAS ${core_sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${CFR_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  target_include_directories(${name} PRIVATE cpp)
  target_precompile_headers(${name} PRIVATE <Eigen/Core> <future> <optional> <unordered_map>)
  target_include_directories(${name} SYSTEM PRIVATE "${eigency_dir}/eigen")
  target_compile_definitions(${name} PRIVATE CFR_MODULE=${name}
                             CFR_INSTRUCTION_SET="${instruction_set}" EIGEN_DONT_PARALLELIZE)
  target_compile_options(${name} PRIVATE ${${instruction_set}_flags}
                         "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-fno-math-errno;-fno-trapping-math>")
  target_link_libraries(${name} PRIVATE Threads::Threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  if(CFR_SANITIZE)
    target_compile_options(${name} PRIVATE -O1 -UNDEBUG -D_GLIBCXX_ASSERTIONS
                           -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=address,undefined)
  endif()
  install(TARGETS ${name} DESTINATION cfr)
endfunction()

foreach(instruction_set IN LISTS CFR_INSTRUCTION_SETS)
  if(NOT instruction_set IN_LIST known_instruction_sets)
    message(FATAL_ERROR "CFR_INSTRUCTION_SETS may hold only ${known_instruction_sets} here")
  endif()
  add_core(${instruction_set})
endforeach()
add_cython_module(cfr _processor)
add_cython_module(cfr/data _cells)
add_cython_module(cfr/report _rows)
