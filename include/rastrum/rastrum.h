// Rastrum's drawing API. A program that uses only this header needs libc, libm and pthreads.
#ifndef RASTRUM_H
#define RASTRUM_H

#include "camera.h"
#include "context.h"
#include "draw.h"
#include "lighting.h"
#include "material.h"
#include "mesh.h"
#include "target.h"
#include "texture.h"
#include "types.h"

#endif
