find_package(SDL3 3.2 REQUIRED CONFIG)

if(WIN32)
    set(system win32)
    set(system_libraries psapi shell32 user32)
else()
    set(system posix)
    set(system_libraries ${CMAKE_DL_LIBS})
endif()
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp src/sdl/*.cpp src/${system}/*.cpp)
xge_add_layer(platform USES base SOURCES ${sources} LIBRARIES SDL3::SDL3 ${system_libraries})

# xge::static has a list of its own in place of this one.
target_sources(xge PRIVATE src/linked/none.cpp)
set_source_files_properties(src/linked/none.cpp TARGET_DIRECTORY xge PROPERTIES
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/src)

if(XGE_BUILD_TESTS)
    add_subdirectory(tests/programs)
endif()
xge_add_tests(platform NEEDS platform_test_programs LIBRARIES SDL3::SDL3)
