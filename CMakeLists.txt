cmake_minimum_required(VERSION 3.22)
project(trotter VERSION 0.1.0 LANGUAGES C CXX)

option(TROTTER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TROTTER_FUZZ "Link the targets of tests/fuzz with libFuzzer" OFF)
option(TROTTER_TESTS "Build the tests" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON) # or a mempcpy() of one word is a call; -Wpedantic guards the language
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# Fused multiply-add would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -ffp-contract=off
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
if(TROTTER_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(GNUInstallDirs)
include(cmake/DuckDB.cmake)
include(cmake/Embed.cmake)
include(cmake/Layer.cmake)

foreach(layer base kernels value catalog storage udf pig engine cli)
    add_subdirectory(src/${layer})
endforeach()
add_subdirectory(extension)
add_subdirectory(packaging)
add_subdirectory(bench)
add_subdirectory(jvm/native EXCLUDE_FROM_ALL)

if(TROTTER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
