# Turns what licenses.cmake gathered into the notices of a Windows build, in the same form.
if(NOT XGE_WINDOWS_BUILT_LIBRARIES OR NOT XGE_WINDOWS_CONDA_LIBRARIES)
    return()
endif()
set(folder ${PROJECT_BINARY_DIR}/share/xge/licenses)

# What is compiled into our own binaries is the same on both systems.
file(STRINGS ${folder}/index.txt index REGEX "^(libxge[^ ]*|xge|xge\\.exe|game|game\\.exe) ")
list(FILTER index EXCLUDE REGEX " libharfbuzz$") # Windows has its own build
list(TRANSFORM index REPLACE "\\.so " ".dll ")
list(TRANSFORM index REPLACE "^(xge|game) " "\\1.exe ")

# Writes PACKAGE.txt from the TEXTS, and lists it for the BINARIES.
function(xge_add_windows_notice package)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BINARIES;TEXTS")
    if(NOT arg_TEXTS)
        message(WARNING "The licence of ${package} was not found, so games for Windows will ship without it")
        return()
    endif()
    set(notice "")
    foreach(file IN LISTS arg_TEXTS)
        file(READ "${file}" text)
        string(APPEND notice "${text}\n")
    endforeach()
    file(WRITE ${folder}/${package}.txt "${notice}")
    list(TRANSFORM arg_BINARIES APPEND " ${package}")
    set(index ${index} ${arg_BINARIES} PARENT_SCOPE)
endfunction()

function(xge_add_conda_notice package)
    file(GLOB record ${XGE_WINDOWS_CONDA_LIBRARIES}/../conda-meta/${package}-[0-9]*.json)
    file(READ "${record}" facts)
    string(JSON unpacked GET "${facts}" extracted_package_dir)
    file(GLOB_RECURSE texts "${unpacked}/info/licenses/*")
    list(FILTER texts EXCLUDE REGEX "\\.(RTF|rtf|docx|DOCX)$")
    xge_add_windows_notice(${package} BINARIES ${ARGN} TEXTS ${texts})
    return(PROPAGATE index)
endfunction()

xge_add_conda_notice(libpng libpng16.dll)
xge_add_conda_notice(libzlib zlib.dll)
xge_add_conda_notice(openssl libcrypto-3-x64.dll libssl-3-x64.dll)
xge_add_conda_notice(vc14_runtime vcruntime140.dll)
xge_add_conda_notice(zstd zstd.dll)

file(GLOB built ${XGE_WINDOWS_BUILT_LIBRARIES}/licenses/*/*) # licenses/BINARY/PACKAGE
foreach(path IN LISTS built)
    string(REGEX MATCH "([^/]+)/([^/]+)$" found ${path})
    file(GLOB texts ${path}/*)
    xge_add_windows_notice(${CMAKE_MATCH_2} BINARIES ${CMAKE_MATCH_1} TEXTS ${texts})
endforeach()

file(GLOB texts /usr/share/doc/gcc-mingw-w64-base/copyright /usr/share/common-licenses/GPL-3)
xge_add_windows_notice(gcc-runtime BINARIES libstdc++-6.dll libgcc_s_seh-1.dll TEXTS ${texts})
file(GLOB texts /usr/share/doc/mingw-w64-common/copyright)
xge_add_windows_notice(mingw-w64 BINARIES libwinpthread-1.dll libxge.dll TEXTS ${texts})

list(REMOVE_DUPLICATES index)
list(JOIN index "\n" index)
file(WRITE ${folder}/index.txt "${index}\n")
