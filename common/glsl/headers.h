// The files that any shader can #include.
#ifndef COMMON_GLSL_HEADERS_H
#define COMMON_GLSL_HEADERS_H

// NULL if there is none of that name.
const char *glsl_header(const char *name);

#endif
