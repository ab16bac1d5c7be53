xge_add_layer(runtime REFLECT USES base platform reflect tasks ecs assets scene render)
xge_add_tests(runtime THREADED REFLECT)
