xge_add_layer(replay REFLECT USES base platform reflect tasks ecs assets scene render script app)
set_property(GLOBAL APPEND PROPERTY XGE_LINKED_PLUGINS replay)
