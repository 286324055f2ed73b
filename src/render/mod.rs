//! WebGL2 drawing.
