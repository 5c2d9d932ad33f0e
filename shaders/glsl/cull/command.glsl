// A VkDrawIndexedIndirectCommand.
#ifndef CULL_COMMAND_GLSL
#define CULL_COMMAND_GLSL

struct Command {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
};

uint triangle_count(Command command) { return command.index_count / 3 * command.instance_count; }

#endif
