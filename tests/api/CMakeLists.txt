# One API in every language: what scripts reach of the engine, and of a plugin that a project loads.
if(CMAKE_CROSSCOMPILING OR NOT TARGET xge_generator_parts OR NOT TARGET xge_module_lua)
    return()
endif()

foreach(name weather clash)
    add_library(api_${name} MODULE fixtures/${name}.cpp)
    target_link_libraries(api_${name} PRIVATE xge)
    xge_reflect(api_${name} HEADERS fixtures/${name}.h)
    set_target_properties(api_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
endforeach()

xge_add_tests(api FOLDER . LIBRARIES xge_generator_parts NEEDS api_weather api_clash xge_module_lua)
if(TARGET xge_csharp)
    add_dependencies(api_tests xge_csharp)
    set_property(SOURCE plugin_test.cpp PROPERTY COMPILE_DEFINITIONS API_HAS_CSHARP)
endif()
