//! Crumple's GLSL, and the compiler, reflection and cache around it.
