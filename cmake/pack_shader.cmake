# cmake -DSTEM=FILE -P pack_shader.cmake
# Turns FILE.spv into FILE.inc: the bytes that xg_gpu_shader_pack would give, as the inside of a C array.
cmake_minimum_required(VERSION 3.20)
file(READ ${STEM}.spv whole HEX)

# glslc keeps names only together with the source's text, paths and line numbers, which are taken out here.
# These are the opcodes, low byte first, of SourceContinued, Source, SourceExtension, Line and NoLine.
set(unwanted "0200|0300|0400|0800|3d01")
string(HEX SPV_KHR_non_semantic_info prints)
if(NOT whole MATCHES ${prints})
    string(APPEND unwanted "|0700") # String, which then holds only paths
endif()

string(REGEX MATCHALL "........" words "${whole}")
set(spirv "")
set(left 5) # words of the present instruction, or of the header
set(keep TRUE)
foreach(word IN LISTS words)
    if(left EQUAL 0)
        string(REGEX REPLACE "....(..)(..)" "0x\\2\\1" left ${word})
        set(keep TRUE)
        if(word MATCHES "^(${unwanted})")
            set(keep FALSE)
        endif()
    endif()
    if(keep)
        string(APPEND spirv ${word})
    endif()
    math(EXPR left "${left} - 1")
endforeach()

set(header "'X','G','S','H',1,0,0,0,")
string(LENGTH "${spirv}" digits)
foreach(shift 0 8 16 24)
    math(EXPR byte "(${digits} / 2 >> ${shift}) & 255")
    string(APPEND header ${byte},)
endforeach()
string(APPEND header "0,0,0,0,") # no HLSL
string(REGEX REPLACE "(..)" "0x\\1," body "${spirv}")
file(WRITE ${STEM}.inc "${header}\n${body}\n")
