cmake_minimum_required(VERSION 3.20)
project(wellknit LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

option(WELLKNIT_CORE_ONLY "Build the core and a test program, without Python" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "wellknit needs the vector types of Clang or GCC. In the Visual Studio "
                      "Installer, add \"C++ Clang tools for Windows\", and configure with -T ClangCL.")
endif()

find_package(Threads REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS native/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS native/bindings/*.cpp)
list(REMOVE_ITEM core_sources ${binding_sources})

add_library(wellknit_core STATIC ${core_sources})
target_include_directories(wellknit_core PUBLIC native)
target_link_libraries(wellknit_core PUBLIC Threads::Threads)
# No fused multiply-add: one seed must give one result on every processor.
set(options -Wall -Wextra -Wno-psabi -ffp-contract=off -fno-math-errno)
if(MSVC) # clang-cl, which takes Clang's own options only behind this prefix
  list(TRANSFORM options PREPEND /clang:)
endif()
target_compile_options(wellknit_core PUBLIC ${options})

if(WELLKNIT_CORE_ONLY)
  add_executable(digest tests/portability/digest.cpp)
  target_link_libraries(digest PRIVATE wellknit_core)
else()
  find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_native NO_EXTRAS ${binding_sources})
  target_link_libraries(_native PRIVATE wellknit_core)
  set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0) # reads pybind11 once
  install(TARGETS _native DESTINATION wellknit)
  if(SKBUILD_METADATA_DIR AND EXISTS "${CMAKE_SOURCE_DIR}/.git") # for the workflow's provenance
    execute_process(COMMAND git describe --always --dirty --abbrev=40 --exclude=*
                    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_FILE "${SKBUILD_METADATA_DIR}/COMMIT")
  endif()
endif()
