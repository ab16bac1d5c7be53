# The editor, in lib/xge/editor. It is no part of xge_player or xge::static, so no game waits for it or carries it.
include(${PROJECT_SOURCE_DIR}/cmake/shaders.cmake)
set(home ${PROJECT_BINARY_DIR}/lib/xge/editor)

file(GLOB sources CONFIGURE_DEPENDS kernel/src/*.cpp)
file(GLOB headers CONFIGURE_DEPENDS kernel/src/*.h kit/*.h)
add_library(xge_editor_kernel OBJECT ${sources})
target_include_directories(xge_editor_kernel PUBLIC kernel/src kit)
target_link_libraries(xge_editor_kernel PUBLIC xge Threads::Threads)
# Nearly all of each file's cost is the headers that they share.
set_target_properties(xge_editor_kernel PROPERTIES UNITY_BUILD ${XGE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
if(MINGW)
    target_compile_options(xge_editor_kernel PRIVATE -Wa,-mbig-obj)
endif()
xge_reflect(xge_editor_kernel HEADERS ${headers})
xge_add_shaders(xge_editor_kernel editor_shaders NAMESPACE xg::editor::shaders
    SOURCES kernel/shaders/ui.vert kernel/shaders/ui.frag)

add_library(xge_editor_module MODULE)
target_link_libraries(xge_editor_module PRIVATE xge_editor_kernel)
set_target_properties(xge_editor_module PROPERTIES OUTPUT_NAME xge_editor LIBRARY_OUTPUT_DIRECTORY ${home})
add_custom_target(xge_editor ALL) # what ./xge edit needs
add_dependencies(xge_editor xge_editor_module xge_player)
add_dependencies(xge_sdk xge_editor)

find_program(XGE_DOTNET dotnet HINTS ENV DOTNET_ROOT)
find_file(XGE_EDITOR_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf
    PATH_SUFFIXES fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu share/fonts/TTF)
if(NOT XGE_DOTNET OR NOT XGE_EDITOR_FONT OR CMAKE_CROSSCOMPILING OR XGE_SANITIZE MATCHES thread)
    return()
endif()

set(bin ${CMAKE_CURRENT_BINARY_DIR}/artifacts/bin/Xge.Editor/release)
set(files Xge.Editor.dll Xge.Editor.runtimeconfig.json ImGui.NET.dll runtimes/linux-x64/native/libcimgui.so)
list(TRANSFORM files PREPEND ${bin}/)
file(GLOB managed_sources CONFIGURE_DEPENDS panels/* kit/*.cs)
add_custom_command(OUTPUT panels.stamp
    COMMAND ${CMAKE_COMMAND} -E env XGE_BUILD=${PROJECT_BINARY_DIR} ${XGE_DOTNET} build
        ${CMAKE_CURRENT_SOURCE_DIR}/panels/Xge.Editor.csproj
        --configuration Release --disable-build-servers --maxCpuCount:1 --verbosity quiet --nologo -clp:NoSummary
    COMMAND ${CMAKE_COMMAND} -E make_directory ${home}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${files} ${home}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${XGE_EDITOR_FONT} ${home}/font.ttf
    COMMAND ${CMAKE_COMMAND} -E touch panels.stamp
    DEPENDS ${managed_sources} Directory.Build.props
    COMMENT "Building the editor's panels")
add_custom_target(xge_editor_panels DEPENDS panels.stamp)
add_dependencies(xge_editor xge_editor_panels)
install(DIRECTORY ${home} DESTINATION lib/xge PATTERN "libxge_editor*" EXCLUDE)

xge_add_tests(editor FOLDER kernel/tests LIBRARIES xge_editor_kernel NEEDS xge_player)
xge_add_tests(panels FOLDER tests NEEDS xge_editor)
