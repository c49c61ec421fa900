pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
    cmake_path(GET source STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE trotter_engine PkgConfig::cmocka)
    add_test(NAME ${name} COMMAND ${name})
    list(APPEND unit_test_targets ${name})
endforeach()
add_subdirectory(fuzz)
add_subdirectory(memory)

add_library(inject MODULE EXCLUDE_FROM_ALL faults/inject.c)
target_compile_options(inject PRIVATE -fno-sanitize=all)
target_link_libraries(inject PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(inject PROPERTIES C_VISIBILITY_PRESET default)

add_custom_target(test_programs DEPENDS trotter bench_make_data fuzzers inject memory_tests
                                        ${unit_test_targets})

set(TROTTER_PYTHON ${PROJECT_SOURCE_DIR}/build/venv/bin/python
    CACHE FILEPATH "A Python with the packages of requirements-dev.txt")

file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(source ${command_tests})
    cmake_path(GET source STEM name)
    add_test(NAME ${name} COMMAND ${TROTTER_PYTHON} -m pytest -q -p no:cacheprovider ${source})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT TROTTER=$<TARGET_FILE:trotter>)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS cases/*)
foreach(suite ${suites})
    cmake_path(GET suite FILENAME name)
    add_test(NAME ${name}_cases COMMAND ${TROTTER_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/check-cases
                                        $<TARGET_FILE:trotter> ${suite})
endforeach()

add_test(NAME examples COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-examples ${PROJECT_BINARY_DIR})
