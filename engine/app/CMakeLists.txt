xge_add_layer(app REFLECT USES base platform reflect tasks ecs assets scene render script
    APART ../platform/include/xg/platform/event.h)
set_property(GLOBAL APPEND PROPERTY XGE_LINKED_PLUGINS services)
xge_add_tests(runtime THREADED REFLECT)
xge_compile_alone(tests/systems_test.cpp) # its Audio and Level are not those of the other tests
