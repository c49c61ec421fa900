# An arena seldom needs a new block. So that any of its allocations can fail, failing.c gets them.
set(arena_calls alloc alloc_zeroed copy string printf vprintf grow)
list(TRANSFORM arena_calls PREPEND LINKER:--wrap=tr_arena_)

add_custom_target(memory_tests)

# After the layer come the program's arguments.
function(trotter_memory_test subject layer)
    set(name ${subject}_memory_test)
    add_executable(${name} EXCLUDE_FROM_ALL ${subject}.c failing.c)
    target_include_directories(${name} PRIVATE ../unit)
    target_link_libraries(${name} PRIVATE trotter_${layer} PkgConfig::cmocka)
    target_link_options(${name} PRIVATE ${arena_calls})
    add_dependencies(memory_tests ${name})
    add_test(NAME ${name} COMMAND ${name} ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

file(GLOB models CONFIGURE_DEPENDS models/*.pmml ${PROJECT_SOURCE_DIR}/examples/*/*.pmml)
trotter_memory_test(kernels kernels)
trotter_memory_test(pmml kernels ${models})
trotter_memory_test(catalog pig)
