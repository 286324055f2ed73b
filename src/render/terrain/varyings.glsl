// What ground.vert hands on.

// xy: 0 to 1 across the chunk. z: morph. w: the ground's height.
centroid VARYING vec4 place;
// Relative to the camera. w: sunlight left by the clouds, and by newer shadows than the chunk's own.
VARYING vec4 spot;
#ifdef RICH
VARYING vec4 fog;
#else
// The quick shader has its light from the vertices. All three are as they arrive through the air.
// rgb: that of the sun. a: the level of the noise texture.
VARYING vec4 direct;
// rgb: that of a whole sky. a: how much of the noise shows.
VARYING vec4 ambient;
// rgb: that of the haze. a: how much litter shows.
VARYING vec4 hazeLight;
#ifdef WATER
VARYING vec4 mirror;
#endif
#endif

// Where trees are drawn, the ground under them is not to have the colour of their crowns.
float litterShare(vec3 at) {
    return falling(propRange * .15, propRange * .8, length(at));
}
