// Reading what cull/select.comp has kept of each run.
#ifndef CULL_SELECTION_GLSL
#define CULL_SELECTION_GLSL

#include <Constants>
#include "cull/command.glsl"

// `MAX_LODS` places for each run.
readonly buffer RunCommands { Command run_commands[]; };
// A bit for each level that has a command.
readonly buffer RunLods { uint run_lods[]; };

#endif
