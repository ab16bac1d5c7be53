xge_add_layer(app REFLECT USES base platform reflect tasks ecs assets scene render script
    APART ../platform/include/xg/platform/event.h)
set_property(GLOBAL APPEND PROPERTY XGE_LINKED_PLUGINS services)
xge_add_tests(runtime THREADED REFLECT)
