# The plugin core, through plugins that are part of the test. tests/install builds real ones.
foreach(kind twin outdated)
    add_library(${kind}_plugin MODULE fixtures/${kind}.cpp)
    target_link_libraries(${kind}_plugin PRIVATE xge)
    set_target_properties(${kind}_plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
endforeach()
xge_add_tests(plugins FOLDER . REFLECT NEEDS xge_player twin_plugin outdated_plugin toy_host)
