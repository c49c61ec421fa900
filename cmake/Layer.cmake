# Makes the library trotter_NAME of all sources under the current folder, linked to the rest.
function(trotter_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
    add_library(trotter_${name} STATIC ${sources})
    target_include_directories(trotter_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                      ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(trotter_${name} PUBLIC ${ARGN})
endfunction()
