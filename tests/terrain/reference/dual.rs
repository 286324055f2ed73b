//! Numbers that carry their derivatives: two for ground that steers erosion, and none elsewhere.
//!
//! Everything is inlined, so that the benchmark's baseline pays nothing for the abstraction.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub struct Dual<const N: usize> {
    pub value: f64,
    pub slope: [f64; N],
}

/// A slope from its parts along x and z, of which there are two or none.
#[inline(always)]
pub fn slope<const N: usize>(along: impl Fn(usize) -> f64) -> [f64; N] {
    let mut slope = [0.0; N];
    if N == 2 {
        (slope[0], slope[N - 1]) = (along(0), along(1));
    }
    slope
}

impl<const N: usize> Dual<N> {
    #[inline(always)]
    pub fn constant(value: f64) -> Self {
        Self { value, slope: slope(|_| 0.0) }
    }

    #[inline(always)]
    pub fn coordinate(value: f64, axis: usize) -> Self {
        Self { value, slope: slope(|along| if along == axis { 1.0 } else { 0.0 }) }
    }

    /// The result of a function of this number, given its value and derivative.
    #[inline(always)]
    pub fn through(self, value: f64, derivative: f64) -> Self {
        Self { value, slope: slope(|axis| self.slope[axis] * derivative) }
    }

    /// The result of a function of a point, given its value and gradient.
    #[inline(always)]
    pub fn of_point([x, z]: [Self; 2], value: f64, gradient: [f64; 2]) -> Self {
        Self { value, slope: slope(|axis| x.slope[axis] * gradient[0] + z.slope[axis] * gradient[1]) }
    }

    #[inline(always)]
    pub fn clamp(self, min: f64, max: f64) -> Self {
        if (min..=max).contains(&self.value) { self } else { Self::constant(self.value.clamp(min, max)) }
    }

    #[inline(always)]
    pub fn smoothstep(self) -> Self {
        let t = self.clamp(0.0, 1.0);
        t * t * (t * -2.0 + 3.0)
    }

    /// The magnitude, with its crease rounded off.
    #[inline(always)]
    pub fn rounded_abs(self, radius: f64) -> Self {
        let magnitude = (self.value * self.value + radius * radius).sqrt();
        self.through(magnitude - radius, self.value / magnitude)
    }

    #[inline(always)]
    pub fn mix(self, to: Self, share: Self) -> Self {
        self + (to - self) * share
    }
}

impl<const N: usize> Add for Dual<N> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: slope(|axis| self.slope[axis] + other.slope[axis]) }
    }
}

impl<const N: usize> Sub for Dual<N> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, slope: slope(|axis| self.slope[axis] - other.slope[axis]) }
    }
}

impl<const N: usize> Mul for Dual<N> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::of_point([self, other], self.value * other.value, [other.value, self.value])
    }
}

impl<const N: usize> Add<f64> for Dual<N> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: f64) -> Self {
        Self { value: self.value + other, ..self }
    }
}

impl<const N: usize> Mul<f64> for Dual<N> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: f64) -> Self {
        self.through(self.value * other, other)
    }
}
