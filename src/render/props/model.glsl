// What a model's vertex shader hands on. VARYING is `out` there, and `in` in the fragment shader.

// xy: in the atlas. z: 1 on foliage. w: how far the normal faces the sun.
centroid VARYING vec4 skin;
#ifdef RICH
// rgb: the light in the shade. a: the share of the sun, but for the shadow map.
centroid VARYING vec4 ambient;
// rgb: the colour of leaves and rock. a: the share of the sun that mountains and clouds leave.
flat VARYING vec4 paint;
VARYING vec3 bark;
flat VARYING vec4 fog;
// Relative to the camera. w: the height above its foot, in metres.
VARYING vec4 spot;
VARYING vec3 normal;
VARYING vec4 shadowAt;
#elif !defined(SHADOW)
// The finished colours of leaves and of wood.
VARYING vec3 leafColor;
VARYING vec3 woodColor;
#endif
