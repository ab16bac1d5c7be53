if(WIN32)
    return()
endif()
# Only headers: the module chooses which libEGL to load when it runs.
find_path(XGE_EGL_HEADERS EGL/egl.h REQUIRED)
find_path(XGE_GL_HEADERS GL/glcorearb.h REQUIRED)
set(CMAKE_UNITY_BUILD OFF) # its files have private names in common
xge_add_engine_module(opengl)
target_include_directories(xge_module_opengl SYSTEM PRIVATE ${XGE_EGL_HEADERS} ${XGE_GL_HEADERS})
