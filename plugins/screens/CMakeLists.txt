xge_link_plugin(screens USES actions audio ui rollback)

# The files are compiled in, as the entries of a table in files.inc.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/files files/*.json)
set(entries "")
foreach(name ${files})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS files/${name})
    file(READ files/${name} text)
    string(APPEND entries "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/files.inc CONTENT "@entries@" @ONLY)
target_include_directories(xge_plugin_screens SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)

if(NOT WIN32)
    find_package(SDL3 REQUIRED CONFIG) # for its virtual gamepad
    xge_add_tests(screens LIBRARIES SDL3::SDL3 NEEDS xge_player)
endif()
