xge_add_layer(script REFLECT USES base platform reflect tasks ecs)
