// What water tells the passes after it. It writes -1 minus these bits to alpha.
#ifndef WATER_MARKS_GLSL
#define WATER_MARKS_GLSL

#include <Constants>

float alpha_of_marks(uint marks) { return -1.0 - float(marks); }

uint marks_of_alpha(float alpha) { return alpha < 0.0 ? uint(-0.5 - alpha) | MARK_WATER : 0; }

#endif
