// What both steps of culling work on.
#ifndef CULL_COMMAND_GLSL
#define CULL_COMMAND_GLSL

#include <CullParams>
#include <Run>

// A VkDrawIndexedIndirectCommand.
struct Command {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
};

layout(push_constant) uniform Params { CullParams params; };
readonly buffer Runs { Run runs[]; };

#endif
